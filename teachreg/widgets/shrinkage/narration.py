"""What Shrinkage says at each step: which coefficients change, and what that does to the errors."""

from collections.abc import Iterator

from ...language.messages import say, say_counted, sentences, series
from ...language.numbers import num
from ...language.width import shortened
from ...models.shrinkage_steps import Step, Walk


def name_of(walk: Walk, j: int) -> str:
    return shortened(walk.names[j], 130)


def narration(walk: Walk) -> list[str]:
    return [sentences(*_changes(walk, step), _errors(step), _remark(walk, step)) for step in walk.steps]


def _changes(walk: Walk, step: Step) -> Iterator[str]:
    def names(features: list[int]) -> str:
        return series((name_of(walk, j) for j in sorted(features, key=walk.by_size.index)), 3)

    penalty, first = num(step.penalty), walk.steps[0]
    if walk.search.method == "ridge":
        if step is first:
            yield say("Ridge starts here at λ = {penalty}.", penalty=penalty)
        else:
            yield say(
                "At λ = {penalty}, ridge has shrunk the coefficients' size, √Σβ², from {first} to {size}.",
                penalty=penalty,
                first=num(first.length, 3),
                size=num(step.length, 3),
            )
    else:
        yield say_counted(
            "At λ = {penalty}, the lasso keeps {kept:,} of {n} feature.",
            "At λ = {penalty}, the lasso keeps {kept:,} of {n} features.",
            len(step.beta),
            penalty=penalty,
            kept=step.kept,
        )
    if step.zeroed:
        yield say_counted(
            "The coefficient of {names} has reached 0.",
            "The coefficients of {names} have reached 0.",
            len(step.zeroed),
            names=names(step.zeroed),
        )
    if step.back:
        yield say_counted(
            "Now {names} comes back into the model.",
            "Now {names} come back into the model.",
            len(step.back),
            names=names(step.back),
        )
    if step.flipped:
        yield say_counted(
            "The sign of {names} has changed.",
            "The signs of {names} have changed.",
            len(step.flipped),
            names=names(step.flipped),
        )
    if step is walk.steps[-1] and not step.kept and walk.search.training.design.formula.intercept:
        yield say("The model now guesses the mean.")
    elif step is walk.steps[-1] and step.kept == len(step.beta):
        yield say("No coefficient is exactly 0.")


def _errors(step: Step) -> str:
    return say(
        "The MSE is {training} in training and {held_out} in cross-validation.",
        training=num(step.training),
        held_out=num(step.held_out),
    )


def _remark(walk: Walk, step: Step) -> str | None:
    errors = walk.search.errors
    if walk.quiz:
        chosen = num(walk.search.path.penalties[errors.chosen])
        told = say("The one-standard-error rule chooses λ = {penalty}.", penalty=chosen)
        return told if step is walk.steps[-1] else None
    if step.k == errors.chosen == errors.lowest:
        return say("That is the lowest, and no larger λ is within one standard error: this is the choice.")
    if step.k == errors.chosen:
        return say("This is the largest λ within one standard error of the lowest: the usual choice.")
    if step.k == errors.lowest:
        return say("That is the lowest in the picture.")
    return say("Raise λ to shrink the coefficients.") if step is walk.steps[0] else None
