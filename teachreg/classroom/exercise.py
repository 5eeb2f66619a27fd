"""One exercise: its solution, its hints, the inputs that it tries, and the mistakes that it can name."""

import ast
import inspect
import textwrap
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError, InputTypeError

Function = Callable[..., Any]
Arguments = tuple[Any, ...]  # of one call
Result = np.ndarray | None  # None where a function has no answer, as when it would divide by 0

DRAWS = 100  # random inputs for a function, besides its edge cases
RELATIVE, ABSOLUTE = 1e-6, 1e-9  # how far another order of arithmetic may move a function's result
APART = 3  # two answers can be told apart when they are this many tolerances from each other


class Case(NamedTuple):
    arguments: Arguments
    right: np.ndarray
    mistakes: dict[str, Result]


@dataclass(frozen=True, eq=False)
class Exercise:
    solution: Function
    right: Function
    inputs: Callable[[np.random.Generator], Arguments] | None
    edges: Sequence[Arguments]
    hints: Sequence[str]
    mistakes: Mapping[str, Function]
    late_mistakes: Mapping[str, Function]
    also_right: Sequence[Function]
    decimals: int

    @property
    def name(self) -> str:
        return self.solution.__name__

    @property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.solution).parameters)

    @property
    def code(self) -> str:
        """The solution as a student would type it in a cell."""
        source = textwrap.dedent(inspect.getsource(self.solution))
        first = ast.parse(source).body[0].body[0].lineno  # type: ignore[attr-defined]
        body = "\n".join(source.splitlines()[first - 1 :])
        if self.inputs:
            return f"def {self.name}({', '.join(self.parameters)}):\n{body}"
        return f"{self.name} = ".join(textwrap.dedent(body).rsplit("return ", 1))

    @cached_property
    def cases(self) -> list[Case]:
        """The calls that a student's function must get right, smallest first. They are the same for all."""
        assert self.inputs
        rng = np.random.default_rng(0)
        drawn = [self.inputs(rng) for _ in range(DRAWS)]
        if not all(isinstance(arguments, tuple) for arguments in [*self.edges, *drawn]):
            raise InputTypeError(f"The inputs of {self.name} must be a tuple. Write one argument as (x,).")
        with warnings.catch_warnings(action="ignore"):
            cases = [self._case(edge, self.result(self.right, edge)) for edge in self.edges]
            for arguments in drawn:  # among so many draws, a few may have no right answer
                if (right := self._if_defined(self.right, arguments)) is not None:
                    cases.append(self._case(arguments, right))
            cases = cases or [self._case(drawn[0], self.result(self.right, drawn[0]))]
        if alike := self._confusion(cases):
            raise confused(alike)
        return sorted(cases, key=lambda case: _size(case.arguments))

    def _case(self, arguments: Arguments, right: np.ndarray) -> Case:
        if not np.isfinite(right).all():
            raise InputError(
                f"The right answer of {self.name} is {right} for the input {arguments}. "
                "Use inputs that have a finite answer."
            )
        mistakes = {message: self._if_defined(f, arguments) for message, f in self.mistakes.items()}
        return Case(arguments, right, mistakes)

    def confusion(self, data: Any) -> tuple[str, str] | None:
        """Two of the right number, the mistakes and 0 that this data cannot tell apart, if there are any.

        This decides which rows an id gets. A change here would change the rows under work that is stored.
        """
        mistakes: dict[str, Result] = {text: self.result(f, (data,)) for text, f in self.mistakes.items()}
        return self._confusion([Case((data,), self.result(self.right, (data,)), mistakes)])

    def _confusion(self, cases: list[Case]) -> tuple[str, str] | None:
        right = [case.right for case in cases]
        if any(map(np.any, right)) and self.agree(((value, 0 * value) for value in right), APART):
            return "the right answer", "0"
        known: dict[str, Sequence[Result]] = {"the right answer": right}
        known |= {message: [case.mistakes[message] for case in cases] for message in self.mistakes}
        for a, b in combinations(known, 2):
            if self.agree(zip(known[a], known[b], strict=True), APART):
                return a, b
        return None

    def result(self, function: Function, arguments: Arguments) -> np.ndarray:
        """What one of the author's functions gives."""
        value = np.asarray(function(*deepcopy(arguments)))
        if self.inputs and value.dtype.kind not in "biuf":
            raise InputTypeError(
                f"The solution and mistakes of {self.name} must return numbers, not {value}."
            )
        if not self.inputs and (value.dtype.kind not in "biuf" or value.ndim):
            raise InputTypeError(
                f"The solution and mistakes of {self.name} must return one number, not {value}."
            )
        return value.astype(float)

    def _if_defined(self, function: Function, arguments: Arguments) -> Result:
        try:
            value = self.result(function, arguments)
        except (ArithmeticError, LookupError, ValueError):
            return None
        return value if np.isfinite(value).all() else None

    def same(self, a: np.ndarray, b: np.ndarray, slack: float = 1) -> bool:
        if a.ndim and b.ndim and a.shape != b.shape:
            return False
        rtol, atol = (RELATIVE, ABSOLUTE) if self.inputs else (0, 0.999 * 10.0**-self.decimals)
        return np.allclose(a, b, rtol * slack, atol * slack)

    def agree(self, pairs: Iterable[tuple[Result, Result]], slack: float = 1) -> bool:
        """Whether two functions give the same wherever both have an answer, and there is such a place."""
        alike = (self.same(a, b, slack) for a, b in pairs if a is not None and b is not None)
        return next(alike, False) and all(alike)


def exercise(
    *,
    inputs: Callable[[np.random.Generator], Arguments] | None = None,
    edges: Sequence[Arguments] = (),
    right: Function | None = None,
    also_right: Sequence[Function] = (),
    hints: Sequence[str] = (),
    mistakes: Mapping[str, Function] | None = None,
    late_mistakes: Mapping[str, Function] | None = None,
    decimals: int = 2,
) -> Callable[[Function], Exercise]:
    """Make an exercise from its solution.

    With `inputs(rng)`, which draws the arguments of one call, the student writes the function. It is tried
    on the arguments in `edges` and on 100 draws, which are the same for every student. Without `inputs`,
    the solution takes the student's own data, and the student gives the number, to `decimals` places.

    `right` gives the right answer (by default the solution does), and `mistakes` maps a message to a
    function that makes that mistake. Both take the solution's arguments.

    For a number, those two also decide which rows a student gets. `also_right` (other methods to accept)
    and `late_mistakes` do not, so they can be added after students have started.
    """
    if isinstance(hints, str):
        raise InputTypeError(f"hints is a list, as in hints=[{hints!r}].")
    if callable(also_right):
        raise InputTypeError("also_right is a list of functions. Put square brackets around this one.")
    if edges and not inputs:
        raise InputTypeError("edges are tried on a function, so the exercise needs inputs too.")
    if inputs and (also_right or late_mistakes):
        raise InputTypeError(
            "also_right and late_mistakes are for an answer that is a number. "
            "A function has one right answer, and you can add to its mistakes at any time."
        )
    return lambda solution: Exercise(
        solution=solution,
        right=right or solution,
        inputs=inputs,
        edges=edges,
        hints=hints,
        mistakes=mistakes or {},
        late_mistakes=late_mistakes or {},
        also_right=also_right,
        decimals=decimals,
    )


def confused(alike: tuple[str, str]) -> InputError:
    return InputError(
        f"{alike[0]!r} and {alike[1]!r} give the same numbers, within the tolerance. "
        "Change the mistake, ask for more decimals, or use larger or more varied inputs."
    )


def _size(value: Any) -> int:
    """How many values there are to read."""
    return sum(map(_size, value)) if isinstance(value, list | tuple) else np.size(value)
