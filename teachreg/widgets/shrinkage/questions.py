"""The quiz that asks what a larger λ will do, before showing it."""

from ...language.messages import say
from ...language.numbers import num
from ...models.shrinkage_steps import Step, Walk
from ...scene.quiz import Guess, Question
from .narration import name_of

MOST_QUESTIONS, MOST_CHOICES = 8, 4


def questions(walk: Walk) -> list[Question]:
    asked = []
    for at, (now, then) in enumerate(zip(walk.steps, walk.steps[1:], strict=False)):
        ends_ridge = walk.search.method == "ridge" and then is walk.steps[-1]
        question = _any_zero(at, then) if ends_ridge else _which(walk, at, now, then)
        if question := question or _error(at, now, then):
            asked.append(question)
    return asked[:MOST_QUESTIONS]


def _which(walk: Walk, at: int, now: Step, then: Step) -> Question | None:
    """Among one feature that goes, and the smallest of those that stay."""
    going = [j for j in walk.named if j in then.zeroed]
    staying = sorted((j for j in walk.named if now.beta[j] and then.beta[j]), key=lambda j: abs(now.beta[j]))
    if not (going and staying):
        return None
    guesses = []
    for j in sorted([going[0], *staying[: MOST_CHOICES - 1]]):
        verdict = say("Its coefficient goes from {before} to 0.", before=num(now.beta[j], 3))
        if then.beta[j]:
            verdict = say(
                "Its coefficient is still {after}. It is {name} that reaches 0.",
                after=num(then.beta[j], 3),
                name=name_of(walk, going[0]),
            )
        guesses.append(Guess(name_of(walk, j), not then.beta[j], abs(then.beta[j]), verdict))
    text = say("Next, λ grows to {penalty}. Which of these reaches 0?", penalty=num(then.penalty))
    return Question(at, text, guesses)


def _error(at: int, now: Step, then: Step) -> Question | None:
    before, after, change = num(now.held_out), num(then.held_out), then.held_out - now.held_out
    if before == after:
        return None
    verdict = say("It goes from {before} to {after}.", before=before, after=after)
    guesses = [
        Guess(say("lower"), change < 0, max(change, 0), verdict),
        Guess(say("higher"), change > 0, max(-change, 0), verdict),
    ]
    text = say(
        "Next, λ grows to {penalty}. Will the cross-validated error be lower or higher?",
        penalty=num(then.penalty),
    )
    return Question(at, text, guesses)


def _any_zero(at: int, then: Step) -> Question | None:
    if then.kept < len(then.beta):  # a constant is 0 at every λ, which would make this a trick
        return None
    verdict = say("Ridge makes the coefficients small, but leaves every one in the model.")
    guesses = [Guess(say("yes"), False, 1, verdict), Guess(say("no"), True, 0, verdict)]
    text = say("Next, λ grows to {penalty}. Will any coefficient be exactly 0?", penalty=num(then.penalty))
    return Question(at, text, guesses)
