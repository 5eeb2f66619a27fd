"""One exercise: its solution, its hints, and the mistakes that it can name."""

import ast
import inspect
import textwrap
import warnings
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from html import escape
from itertools import combinations
from typing import Any

import numpy as np

from ..data.text import count, series
from ..errors import InputTypeError
from ..models import student

Function = Callable[..., Any]
Cases = Sequence[tuple[Any, ...]]  # the arguments of each call

LOOKS = {"right": ("✓", "#1a8a5f"), "wrong": ("✗", "#b02a72"), "blank": ("○", "#66707d")}


@dataclass(frozen=True, repr=False)
class Verdict:
    status: str  # one of LOOKS
    message: str

    def __repr__(self) -> str:
        return f"{LOOKS[self.status][0]} {self.message}"

    def _repr_html_(self) -> str:
        style = f"border-left:4px solid {LOOKS[self.status][1]};padding:.4em .8em;white-space:pre-wrap"
        return f'<div class="mathjax_ignore tex2jax_ignore" style="{style}">{escape(repr(self))}</div>'


@dataclass(frozen=True, eq=False)
class Exercise:
    solution: Function
    right: Function
    inputs: Callable[[np.random.Generator], tuple[Any, ...]] | None
    hints: Sequence[str]
    mistakes: Mapping[str, Function]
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

    def confusion(self, cases: Cases) -> tuple[str, str] | None:
        """Two of the right answer and the mistakes that these cases cannot tell apart, if there are any."""
        known = {"the right answer": self.right, **self.mistakes}
        results = {name: self._results(function, cases) for name, function in known.items()}
        right = results["the right answer"]
        if any(map(np.any, right)) and self._same(right, [0 * value for value in right], 3):
            return "the right answer", "0"
        return next(
            ((a, b) for a, b in combinations(known, 2) if self._same(results[a], results[b], 3)), None
        )

    def _results(self, function: Function, cases: Cases) -> list[np.ndarray]:
        """What one of the author's functions gives in each case."""
        if not all(isinstance(case, tuple) for case in cases):
            raise InputTypeError(f"The inputs of {self.name} must be a tuple. Write one argument as (x,).")
        results = [np.asarray(function(*deepcopy(case))) for case in cases]
        if any(value.dtype.kind not in "biuf" or (value.ndim and not self.inputs) for value in results):
            wanted = "numbers" if self.inputs else "one number"
            raise InputTypeError(
                f"The solution and mistakes of {self.name} must return {wanted}, not {results[0]}."
            )
        return [value.astype(float) for value in results]

    def mark(self, answer: Any, cases: Cases) -> Verdict:
        try:
            with warnings.catch_warnings(action="ignore"):  # nbgrader takes a warning for a wrong answer
                right = self._results(self.right, cases)
                given = self._read(answer, cases, right)
        except NotImplementedError:
            return Verdict(
                "blank", f"Not attempted yet. Write {self.name} in the cell above, and run both cells."
            )
        except student.StudentError as error:
            return Verdict("wrong", f"{error}{self._borrowed(answer)}")
        if self._same(given, right):
            tried = f" It passed {len(cases)} different inputs." if self.inputs else ""
            return Verdict("right", f"Right.{tried}")
        for message, mistake in self.mistakes.items():
            if self._same(given, self._results(mistake, cases)):
                return Verdict("wrong", f"Not yet. {message}")
        return Verdict("wrong", f"Not yet. {self._difference(given, right, cases)}{self._borrowed(answer)}")

    def _borrowed(self, answer: Any) -> str:
        names = student.leftovers(answer)
        advice = f"\nIt takes {series(names)} from an earlier cell. Use only {series(self.parameters)}."
        return advice if names and self.inputs else ""

    def _read(self, answer: Any, cases: Cases, right: list[np.ndarray]) -> list[np.ndarray]:
        """The student's numbers for each case."""
        if answer is None or answer is ...:
            raise NotImplementedError
        if not self.inputs:
            try:
                return [np.array(answer, float).reshape(())]
            except (TypeError, ValueError):
                raise student.StudentError(
                    f"{self.name} should be one number, such as 12.5, but it is a {type(answer).__name__}."
                ) from None
        if not callable(answer):
            raise student.StudentError(f"{self.name} should be a function. Pass its name, with no brackets.")
        try:
            return [
                student.call(answer, value.shape, **dict(zip(self.parameters, deepcopy(case), strict=True)))
                for case, value in zip(cases, right, strict=True)
            ]
        except student.StudentError as error:
            if isinstance(error.__cause__, NotImplementedError):
                raise NotImplementedError from None
            raise

    def _same(self, a: list[np.ndarray], b: list[np.ndarray], slack: float = 1) -> bool:
        rtol, atol = (1e-6, 1e-9) if self.inputs else (0, 0.999 * 10.0**-self.decimals)
        return all(np.allclose(x, y, rtol * slack, atol * slack) for x, y in zip(a, b, strict=True))

    def _difference(self, given: list[np.ndarray], right: list[np.ndarray], cases: Cases) -> str:
        if not self.inputs:  # naming the right number would give the exercise away
            if self._same(given, right, 5):
                return f"Close. Round only at the end, to {count(self.decimals, 'decimal')}."
            return (
                f"{_shown(given[0])} is not the answer for your own rows. Check each step, or ask for a hint."
            )
        k = next(k for k in range(len(cases)) if not self._same([given[k]], [right[k]]))
        arguments = [
            f"  {name} = {_shown(value)}" for name, value in zip(self.parameters, cases[k], strict=True)
        ]
        outcome = f"your {self.name} gives {_shown(given[k])}, and it should give {_shown(right[k])}."
        return "\n".join(["With", *arguments, outcome])


def exercise(
    *,
    inputs: Callable[[np.random.Generator], tuple[Any, ...]] | None = None,
    right: Function | None = None,
    hints: Sequence[str] = (),
    mistakes: Mapping[str, Function] | None = None,
    decimals: int = 2,
) -> Callable[[Function], Exercise]:
    """Make an exercise from its solution.

    With `inputs(rng)`, which draws the arguments of one call, the student writes the function. Without it,
    the solution takes the student's own data, and the student gives the number, to `decimals` places.
    `right` gives the right answer (by default the solution does), and `mistakes` maps a message to a
    function that makes that mistake. Both take the solution's arguments.
    """
    if isinstance(hints, str):
        raise InputTypeError(f"hints is a list, as in hints=[{hints!r}].")
    return lambda solution: Exercise(solution, right or solution, inputs, hints, mistakes or {}, decimals)


def _shown(value: Any) -> str:
    if isinstance(value, np.ndarray | list) and np.ndim(value):
        return f"[{', '.join(map(_shown, value))}]"
    return f"{value:z.7g}" if np.ndim(value) == 0 and not isinstance(value, str) else str(value)
