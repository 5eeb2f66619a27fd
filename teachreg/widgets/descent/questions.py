"""The quiz that asks a student to work out the first steps."""

from zlib import crc32

import numpy as np

from ...language.messages import message, say, sentences
from ...models.descent_mistakes import Landing, landings
from ...models.walk import Walk
from ...scene.quiz import Guess, Question
from .rule import digits_to_see, look_apart, vector

QUESTIONS = 3
REASONS = {
    "right": message("θ moves against the gradient, by α times its size."),
    "uphill": message("Yours adds α × ∂J/∂θ, but the gradient points uphill, so we subtract it."),
    "first_only": message("Yours moves only θ₀, but every θ moves at once."),
    "minimum": message("Yours is the minimum itself, but descent knows only the slope where it stands."),
}


def questions(run: Walk) -> list[Question]:
    asked = (_question(run, step) for step in range(min(QUESTIONS, run.last_step)))
    return [question for question in asked if len(question.guesses) > 1]


def _question(run: Walk, step: int) -> Question:
    now, (right, *mistakes) = run.working.theta[step], landings(run, step)
    digits = digits_to_see(now, right.theta)
    offered = [right]
    for mistake in mistakes:
        taken = [now, *(landing.theta for landing in offered)]
        if all(look_apart(mistake.theta, other, digits) for other in taken):
            offered.append(mistake)
    answer = vector(right.theta, digits)

    def guess(landing: Landing) -> Guess:
        verdict = sentences(say("The answer is θ = {theta}.", theta=answer), say(REASONS[landing.way]))
        text = f"θ = {vector(landing.theta, digits)}"
        return Guess(text, landing is right, landing.off_by, verdict, tuple(landing.theta))

    # The numbers alone seed the order, so the answer has no usual place to learn, in any language.
    order = np.random.default_rng(crc32(answer.encode())).permutation(len(offered))
    return Question(step, say("Where does θ land after the next step?"), [guess(offered[k]) for k in order])
