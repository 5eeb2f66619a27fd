"""The update rule with its numbers in it, and the quiz that asks a student to work it out."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np

from ...language.numbers import num
from ...language.width import shortened
from ...models.descent import Descent
from ...models.result import denoise
from ...scene.layout import heads, table
from ...scene.markup import Markup, by, el
from ...scene.quiz import Guess, Question
from ..digits import USUAL, digits_to_check, last_place, read
from ..words import theta

ROWS, QUESTIONS = 3, 3
MOST_DIGITS = 15  # all that a computer keeps
MOST_GUESS_DIGITS = 10  # all that a calculator keeps
CANCELLED = 1e4  # a θ that is under 10⁻⁹ of the one before it shows as 0


def vector(values: np.ndarray, digits: int = USUAL) -> str:
    shown = [num(value, digits) for value in values[:ROWS].tolist()]
    return f"({', '.join([*shown, '…'] if len(values) > ROWS else shown)})"


def _working(run: Descent) -> tuple[np.ndarray, np.ndarray]:
    """The gradient at each step, and θ at each step and one more, with mere rounding error shown as 0."""
    now, slope = run.path.theta[: run.last_step + 1], run.path.slope[: run.last_step + 1]
    with np.errstate(over="ignore", invalid="ignore"):
        noise = CANCELLED * np.abs(now) + run.alpha * run.surface.noise
        return denoise(slope, run.surface.noise), np.vstack([now[0], denoise(now - run.alpha * slope, noise)])


def _line(now: float, alpha: float, slope: float, after: float, digits: int) -> list[str]:
    """The four numbers of now − α × slope = after, such that the first three give the fourth."""
    texts: list[str] = []

    def redo(d: int) -> list[float]:
        texts[:] = num(now, d), num(alpha, d), num(slope, d)
        return [read(texts[0]) - read(texts[1]) * read(texts[2])]

    digits_to_check(redo, [after], MOST_DIGITS, digits, zero=min(1e-9 * abs(now), 0.1))
    return [*texts, num(after, digits)]


def rule(run: Descent, questions: Sequence[Question]) -> Markup:
    names, (slopes, thetas) = run.design.names, _working(run)
    asked = {question.step: question for question in questions}
    digits = [_guess_digits(*thetas[k : k + 2]) if k in asked else USUAL for k in range(len(slopes))]
    rows = []
    for j, name in enumerate(names[:ROWS]):
        values, slope = thetas[:, j].tolist(), slopes[:, j].tolist()
        lines = [_line(values[k], run.alpha, slope[k], values[k + 1], d) for k, d in enumerate(digits)]
        now, alpha, gradient, after = zip(*lines, strict=True)
        hidden = [by(asked[k].axis, ["?", text]) if k in asked else text for k, text in enumerate(after)]
        name = "intercept" if name == "(Intercept)" else shortened(name, 110)
        rows.append(
            el(
                "tr",
                el("th", f"{theta(j)} {name}", scope="row"),
                el("td", by("step", now)),
                el("td", by("step", (f"− {text} ×" for text in alpha))),
                el("td.error", by("step", gradient)),
                el("td.model.strong", "= ", by("step", hidden)),
                data_link=theta(j),
            )
        )
    first = f"{ROWS} of {len(names)}" if len(names) > ROWS else "parameter"
    return table("The update rule", heads(first, "θ now", "− α ×", "∂J/∂θ", "θ next"), rows, "even")


def _apart(one: np.ndarray, other: np.ndarray, digits: int) -> bool:
    """Whether two θ differ on the screen by more than a slip in rounding could explain."""
    pairs = zip(one[:ROWS].tolist(), other[:ROWS].tolist(), strict=True)
    return any(abs(a - b) > 3 * last_place(max(abs(a), abs(b)), digits) for a, b in pairs)


def _guess_digits(now: np.ndarray, after: np.ndarray) -> int:
    """Enough digits to see the step."""
    return next((d for d in range(USUAL, MOST_GUESS_DIGITS) if _apart(now, after, d)), MOST_GUESS_DIGITS)


def questions(run: Descent) -> list[Question]:
    thetas, surface = _working(run)[1], run.surface
    minimum = denoise(surface.minimum, np.abs(surface.minimum).max())
    asked = []
    for k in range(min(QUESTIONS, run.last_step)):
        now, answer = thetas[k : k + 2]
        digits = _guess_digits(now, answer)
        mistakes = [
            (2 * now - answer, "Yours adds α × ∂J/∂θ, but the gradient points uphill, so we subtract it."),
            (np.append(answer[0], now[1:]), "Yours moves only θ₀, but every θ moves at once."),
            (minimum, "Yours is the minimum itself, but descent knows only the slope where it stands."),
        ]
        told = f"The answer is θ = {vector(answer, digits)}."
        landings = [(answer, "θ moves against the gradient, by α times its size.")]
        for place, why in mistakes:
            if all(_apart(place, other, digits) for other in [now, *(p for p, _ in landings)]):
                landings.append((denoise(place, CANCELLED * np.abs(now)), why))
        guesses = [
            Guess(
                f"θ = {vector(place, digits)}",
                place is answer,
                float(np.linalg.norm(place - answer)),
                f"{told} {why}",
                tuple(place),
            )
            for place, why in landings
        ]
        if len(guesses) > 1:  # the numbers seed the order, so the answer has no usual place to learn
            order = np.random.default_rng(crc32(told.encode())).permutation(len(guesses))
            asked.append(Question(k, "Where does θ land after the next step?", [guesses[i] for i in order]))
    return asked
