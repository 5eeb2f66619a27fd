"""What BiasVariance says and asks. A step shows a level, and the last one returns to the best."""

from typing import NamedTuple

import numpy as np

from ...language.messages import message, say, sentences
from ...language.numbers import decimals_for, fixed, num
from ...language.width import brief
from ...models.bias_variance import Flexibility
from ...scene.quiz import Guess, Question

DIGITS, MOST_DIGITS = 3, 11
PLAIN = (1e-4, 1e7)  # a sum in this range is written without an exponent


class Words(NamedTuple):
    name: str
    axis: str


WORDS = {
    "polynomial": Words(message("degree"), message("degree of the polynomial")),
    "spline": Words(message("df"), message("degrees of freedom (df) of the spline")),
    "tree": Words(message("depth"), message("depth of the tree")),
}


def levels_shown(result: Flexibility) -> list[int]:
    """The level that each step shows."""
    return [*range(len(result.curves)), result.best]


def narration(result: Flexibility) -> list[str]:
    levels = range(result.top + 1)
    if result.truth:
        return [*(_split(result, level) for level in levels), _best_split(result)]
    return [*(_errors(result, level) for level in levels), _best_held_out(result)]


def _apart(result: Flexibility, level: int) -> tuple[str, str]:
    """The score before and at a level, with enough digits to differ if they do."""
    before, now = result.scores[level - 1 : level + 1]
    differing = (d for d in range(DIGITS, MOST_DIGITS) if num(before, d) != num(now, d))
    digits = next(differing, MOST_DIGITS) if result.change(level) else DIGITS
    return num(before, digits), num(now, digits)


def _errors(result: Flexibility, level: int) -> str:
    row = result.errors.loc[level]
    blanks = {"level": result.named(level), "training": num(row.training, DIGITS)}
    if level == 0:
        first = say(
            "At {level} the model ignores {feature}. Its mean squared error is {training} in training, "
            "and {held_out} on held-out rows.",
            feature=brief(result.feature),
            held_out=num(row.held_out, DIGITS),
            **blanks,
        )
    else:
        text = {
            -1: message(
                "At {level}, training error is {training}, and held-out error falls from {before} to {now}."
            ),
            0: message("At {level}, training error is {training}, and held-out error stays at {now}."),
            1: message(
                "At {level}, training error is {training}, and held-out error rises from {before} to {now}."
            ),
        }[result.change(level)]
        before, now = _apart(result, level)
        first = say(text, before=before, now=now, **blanks)
    spread = say(
        "Refits to resamples of the rows spread round their average by {spread} (root mean square).",
        spread=num(row.spread, 2),
    )
    return sentences(first, spread)


def _best_held_out(result: Flexibility) -> str:
    lowest = say(
        "Held-out error is lowest at {level}: {error}.",
        level=result.named(result.best),
        error=num(result.scores[result.best], DIGITS),
    )
    advice = _at_the_end(result)
    if result.simplest < result.best:
        advice = say(
            "The simplest model within one standard error of that has {level}.",
            level=result.named(result.simplest),
        )
    return sentences(lowest, advice, say("The true curve is unknown, so the bias cannot be measured."))


def _at_the_end(result: Flexibility) -> str | None:
    return say("No more flexible model was tried.") if result.best == result.top else None


def parts(result: Flexibility, level: int) -> dict[str, str]:
    """Bias², variance, noise and their sum, with enough decimals that they add up as they are written."""
    row = result.errors.loc[level]
    values = row[["bias2", "variance", "noise", "expected"]].to_numpy()
    power = 0 if not row.expected or PLAIN[0] <= row.expected < PLAIN[1] else -decimals_for(row.expected, 1)
    values = values / 10.0**power
    fewest = max(0, decimals_for(values[-1], DIGITS))
    for decimals in range(fewest, fewest + MOST_DIGITS):
        units = np.round(values * 10.0**decimals)
        if units[:-1].sum() == units[-1]:
            break
    exponent = f"e{power}".replace("-", "−") if power else ""
    texts = [fixed(unit / 10.0**decimals, decimals) + exponent for unit in units]
    return dict(zip(["bias", "variance", "noise", "error"], texts, strict=True))


def _split(result: Flexibility, level: int) -> str:
    total = say(
        "At {level}, bias² {bias} + variance {variance} + noise {noise} = {error}, "
        "the expected error on new rows.",
        level=result.named(level),
        **parts(result, level),
    )
    if level == 0:
        return sentences(
            total, say("Bias is the gap from the refits' average to the truth, and variance is their spread.")
        )
    errors = result.errors
    bias, variance = (errors.loc[level] - errors.loc[level - 1])[["bias2", "variance"]]
    change = result.change(level)
    if not change:
        reason = say("That is the same as one step before.")
    elif change < 0 and bias < 0 < variance:
        reason = say("It fell, because this step removed more bias² than it added variance.")
    elif change > 0 and bias <= 0 < variance:
        reason = say("It rose, because this step added more variance than it removed bias².")
    elif change < 0:
        reason = say("That is lower than one step before.")
    else:
        reason = say("That is higher than one step before.")
    return sentences(total, reason)


def _best_split(result: Flexibility) -> str:
    lowest = say(
        "The expected error is lowest at {level}: "
        "bias² {bias} + variance {variance} + noise {noise} = {error}.",
        level=result.named(result.best),
        **parts(result, result.best),
    )
    return sentences(lowest, _at_the_end(result), say("No model can remove the noise."))


def questions(result: Flexibility) -> list[Question]:
    """Before each level but the first: will the error fall?"""
    if result.truth:
        text = message("Will the expected error be lower at {level}?")
    else:
        text = message("Will the held-out error be lower at {level}?")
    asked = []
    for level in range(1, result.top + 1):
        before, now = _apart(result, level)
        verdict = say("It goes from {before} to {now}.", before=before, now=now)
        falls, gap = result.change(level) < 0, float(abs(np.diff(result.scores)[level - 1]))
        guesses = [
            Guess(answer, right, 0 if right else gap, verdict)
            for answer, right in ((say("lower"), falls), (say("not lower"), not falls))
        ]
        asked.append(Question(level - 1, say(text, level=result.named(level)), guesses))
    return asked
