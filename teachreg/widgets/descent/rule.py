"""The update rule, with its numbers in it."""

from collections.abc import Sequence

import numpy as np

from ...language.messages import commas, say
from ...language.numbers import num
from ...language.width import shortened
from ...models.walk import Walk
from ...scene.layout import Offer
from ...scene.markup import Markup, by, el
from ...scene.panels import heads, table
from ...scene.quiz import Question
from ..digits import USUAL, as_shown, digits_to_check, last_place
from ..words import theta

ROWS = 3  # the parameters that are written out
MOST_DIGITS = 15  # all that a computer keeps
MOST_GUESS_DIGITS = 10  # all that a calculator keeps
ROUNDING_SLIP = 3  # in units of the last digit
# A sum that is shown as 0 must, when redone, come within this share of θ, and within this much of 0.
ZERO_SHARE, ZERO_AT_MOST = 1e-9, 0.1


def vector(values: np.ndarray, digits: int = USUAL) -> str:
    shown = [num(value, digits) for value in values[:ROWS].tolist()]
    if len(values) > ROWS:
        shown.append("…")
    return f"({', '.join(shown)})"


def look_apart(one: np.ndarray, other: np.ndarray, digits: int) -> bool:
    """Whether two θ differ on the screen by more than a slip in rounding could explain."""
    pairs = zip(one[:ROWS].tolist(), other[:ROWS].tolist(), strict=True)
    return any(abs(a - b) > ROUNDING_SLIP * last_place(max(abs(a), abs(b)), digits) for a, b in pairs)


def digits_to_see(now: np.ndarray, after: np.ndarray) -> int:
    """Enough digits to see the step."""
    enough = (digits for digits in range(USUAL, MOST_GUESS_DIGITS) if look_apart(now, after, digits))
    return next(enough, MOST_GUESS_DIGITS)


def rule(run: Walk, questions: Sequence[Question], offer: Offer) -> Markup:
    size, thetas = run.surface.n_parameters, run.working.theta
    asked = {question.step: question for question in questions}
    steps = offer.steps(range(len(thetas) - 1))
    digits = [digits_to_see(thetas[k], thetas[k + 1]) if k in asked else USUAL for k in steps]
    rows = [_row(run, j, digits, asked) for j in range(min(size, ROWS))]
    first = say("{shown} of {total}", shown=ROWS, total=size) if size > ROWS else "θ"
    head = heads(first, say("now"), "− α ×", "∂J/∂θ", say("next"))
    return table(say("The update rule"), head, rows, "even.tight")


def parameters(run: Walk) -> str:
    """What each θ in the rule belongs to."""
    names = [shortened(name, 110) for name in run.design.names[:ROWS]]
    if run.design.formula.intercept:
        names[0] = say("intercept")
    return commas(say("{label}: {value}", label=theta(j), value=name) for j, name in enumerate(names))


def _row(run: Walk, j: int, digits: list[int], asked: dict[int, Question]) -> Markup:
    """θⱼ's sum at each step that has its `digits`."""
    thetas, slopes = run.working.theta[:, j].tolist(), run.working.slope[:, j].tolist()
    sums = [_sum(thetas[k], run.alpha, slopes[k], thetas[k + 1], digits[k]) for k in range(len(digits))]
    now, alpha, slope, after = zip(*sums, strict=True)
    answers = [by(asked[k].axis, ["?", text]) if k in asked else text for k, text in enumerate(after)]
    return el(
        "tr",
        el("th", theta(j), scope="row"),
        el("td", by("step", now)),
        el("td", by("step", (f"− {text} ×" for text in alpha))),
        el("td.error", by("step", slope)),
        el("td.model.strong", "= ", by("step", answers)),
        data_link=theta(j),
    )


def _sum(now: float, alpha: float, slope: float, after: float, digits: int) -> list[str]:
    """The four numbers of now − α × slope = after, such that the first three give the fourth."""
    inputs: list[str] = []  # as last tried: with enough digits, or else with all

    def redo(input_digits: int) -> list[float]:
        (first, a), (second, b) = as_shown(now, input_digits), as_shown(alpha, input_digits)
        third, c = as_shown(slope, input_digits)
        inputs[:] = first, second, third
        return [a - b * c]

    digits_to_check(redo, [after], MOST_DIGITS, digits, zero=min(ZERO_SHARE * abs(now), ZERO_AT_MOST))
    return [*inputs, as_shown(after, digits)[0]]
