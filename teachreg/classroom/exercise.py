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
from ..language.messages import say, sentences

Function = Callable[..., Any]
Arguments = tuple[Any, ...]  # of one call
Result = np.ndarray | None  # None where a function has no answer, as when it would divide by 0

DRAWS = 100  # random inputs for a function, besides its edge cases
# How far another order of arithmetic may move a function's result: as a share of it, and near 0.
RELATIVE_TOLERANCE, ABSOLUTE_TOLERANCE = 1e-6, 1e-9
LAST_DECIMAL = 0.999  # a number may be out by less than one in its last decimal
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
            return f"def {self.name}({', '.join(self.parameters)}):\n{body}"  # untranslated
        return f"{self.name} = ".join(textwrap.dedent(body).rsplit("return ", 1))  # untranslated

    def worded(self, text: str) -> str:
        """A hint or a mistake to show. The course's are translated, and an instructor's stay as typed."""
        from_the_course = self.solution.__module__.startswith(f"{__package__}.")
        return say(text) if from_the_course else text

    @cached_property
    def cases(self) -> list[Case]:
        """The calls that a student's function must get right, smallest first. They are the same for all."""
        assert self.inputs
        rng = np.random.default_rng(0)
        drawn = [self.inputs(rng) for _ in range(DRAWS)]
        if not all(isinstance(arguments, tuple) for arguments in [*self.edges, *drawn]):
            raise InputTypeError(
                say("The inputs of {name} must be a tuple. Write one argument as (x,).", name=self.name)
            )
        with warnings.catch_warnings(action="ignore"):
            cases = [self._case(edge, self.result(self.right, edge)) for edge in self.edges]
            for arguments in drawn:  # among so many draws, a few may have no right answer
                if (right := self._if_defined(self.right, arguments)) is not None:
                    cases.append(self._case(arguments, right))
            cases = cases or [self._case(drawn[0], self.result(self.right, drawn[0]))]
        if confusion := self._confusion(cases):
            raise confusion
        return sorted(cases, key=lambda case: _size(case.arguments))

    def _case(self, arguments: Arguments, right: np.ndarray) -> Case:
        if not np.isfinite(right).all():
            raise InputError(
                say(
                    "The right answer of {name} is {answer} for the input {arguments}. "
                    "Use inputs that have a finite answer.",
                    name=self.name,
                    answer=right,
                    arguments=arguments,
                )
            )
        mistakes = {text: self._if_defined(f, arguments) for text, f in self.mistakes.items()}
        return Case(arguments, right, mistakes)

    def confusion(self, data: Any) -> InputError | None:
        """What to tell the author if this data cannot tell the right number, the mistakes and 0 apart.

        This decides which rows an id gets. A change here would change the rows under work that is stored.
        """
        if not _is_number(right := self.right(deepcopy(data))):
            return None  # so an exercise of another kind can be added after students have started
        mistakes: dict[str, Result] = {text: self.result(f, (data,)) for text, f in self.mistakes.items()}
        return self._confusion([Case((data,), np.asarray(right, float), mistakes)])

    def _confusion(self, cases: list[Case]) -> InputError | None:
        right = [case.right for case in cases]
        if any(map(np.any, right)) and self.agree(((value, 0 * value) for value in right), APART):
            return _confused(say("The right answer and 0 give the same numbers, within the tolerance."))
        wrong = {text: [case.mistakes[text] for case in cases] for text in self.mistakes}
        for text, results in wrong.items():
            if self.agree(zip(right, results, strict=True), APART):
                return _confused(
                    say(
                        "The right answer and {mistake} give the same numbers, within the tolerance.",
                        mistake=repr(text),
                    )
                )
        for first, second in combinations(wrong, 2):
            if self.agree(zip(wrong[first], wrong[second], strict=True), APART):
                return _confused(
                    say(
                        "{first} and {second} give the same numbers, within the tolerance.",
                        first=repr(first),
                        second=repr(second),
                    )
                )
        return None

    def result(self, function: Function, arguments: Arguments) -> np.ndarray:
        """What one of the author's functions gives."""
        value = np.asarray(function(*deepcopy(arguments)))
        if self.inputs and value.dtype.kind not in "biuf":
            raise InputTypeError(
                say(
                    "The solution and mistakes of {name} must return numbers, not {value}.",
                    name=self.name,
                    value=value,
                )
            )
        if not self.inputs and (value.dtype.kind not in "biuf" or value.ndim):
            raise InputTypeError(
                say(
                    "The solution and mistakes of {name} must return one number, not {value}.",
                    name=self.name,
                    value=value,
                )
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
        if self.inputs:
            return np.allclose(a, b, RELATIVE_TOLERANCE * slack, ABSOLUTE_TOLERANCE * slack)
        return np.allclose(a, b, 0, LAST_DECIMAL * 10.0**-self.decimals * slack)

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
    the solution takes the student's own data, or nothing, and the student gives the value that it returns:
    a number or a vector, to `decimals` places; a name or label; or a list or set of names.

    `right` gives the right answer (by default the solution does), and `mistakes` maps a message to a
    function that makes that mistake. Both take the solution's arguments.

    For one number, those two also decide which rows a student gets. `also_right` (other methods to accept)
    and `late_mistakes` do not, so they can be added after students have started.
    """
    checked_hints(hints)
    if callable(also_right):
        raise InputTypeError(say("also_right is a list of functions. Put square brackets around this one."))
    if edges and not inputs:
        raise InputTypeError(say("edges are tried on a function, so the exercise needs inputs too."))
    if inputs and (also_right or late_mistakes):
        raise InputTypeError(
            say(
                "also_right and late_mistakes are for an answer that is a number or a name. "
                "A function has one right answer, and you can add to its mistakes at any time."
            )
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


def checked_hints(hints: Sequence[str]) -> None:
    if isinstance(hints, str):
        raise InputTypeError(say("hints is a list, as in hints=[{hint}].", hint=repr(hints)))


def _is_number(value: Any) -> bool:
    return np.ndim(value) == 0 and np.asarray(value).dtype.kind in "biuf"


def _confused(cause: str) -> InputError:
    remedy = say("Change the mistake, ask for more decimals, or use larger or more varied inputs.")
    return InputError(sentences(cause, remedy))


def _size(value: Any) -> int:
    """How many values there are to read."""
    return sum(map(_size, value)) if isinstance(value, list | tuple) else np.size(value)
