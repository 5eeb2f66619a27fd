"""What gradient descent says: its sentences for each step, and what it says of the cost surface."""

import math
from collections.abc import Callable, Iterator
from functools import partial

from ...language.messages import message, n_rows, say, say_counted, sentences
from ...language.numbers import decimals_for, num
from ...language.width import brief
from ...models.bowl import LONGEST, RAVINE, Kind, Move
from ...models.descent import Descent, Surface
from ...models.descent_mistakes import Slip, is_finite, mismatch_at_start, same_path
from ...models.walk import Walk
from ...scene.markup import Markup, by, during, el, filled, position, space
from ..digits import USUAL
from .rule import vector
from .runs import Run

ROUND = 1.05  # a valley that is less long than this, for its width, looks round
STEP = message("Step {step}:")
BATCH_STEPS: dict[Kind, str] = {
    "bounces": message("α is at the limit, so θ leaps across to the same height on the far side."),
    "rises": message("α is above the limit, so θ lands higher up the far side of the valley."),
    "overshoots": message("θ jumps across the valley but lands lower."),
    "creeps": message("θ creeps along the ravine's floor, which is almost flat."),
    "crawls": message("α is so small that θ hardly moves."),
    "falls": message("θ moves downhill, against the gradient."),
}
HINTS: dict[Slip, str] = {
    "sign": message("Check the sign."),
    "sum": message("Divide by m."),
    "double": message("The ½ in J cancels the 2."),
    "half": message("The 2 from the square cancels the ½."),
}


def step_label() -> Markup:
    return during(1, None, el("span", filled(say(STEP), step=position("step")), space()))


def narration(run: Run[Descent]) -> Markup:
    right = run.right
    said = [_start(right), *_steps(right)]
    if right.last_step > 0:
        said[-1] = _ending(right)
    if run.last_step > right.last_step:
        said.append(_ended(right))
    if run.yours is None:
        return by("step", said)
    mistake = partial(_mistake, right, run.yours)
    return el(
        "span", by("step", said), el("span.yours", space(), by("step", comparison(right, run.yours, mistake)))
    )


def _cost(J: float) -> str:
    return num(J, 5)


def _start(run: Descent) -> str:
    theta, J = vector(run.path.theta[0]), _cost(run.costs[0])
    if run.last_step > 0:
        return say(
            "Descent starts at θ = {theta}, where the cost J is {J}; the least that it can be is {least}.",
            theta=theta,
            J=J,
            least=_cost(run.least_cost),
        )
    start = say("Descent starts at θ = {theta}, where the cost J is {J}.", theta=theta, J=J)
    if run.converged_at == 0:
        return sentences(start, say("That is the minimum already."))
    return sentences(start, say("Its first step is too large to compute."))


def _steps(run: Descent) -> Iterator[str]:
    costs = [_cost(J) for J in run.costs[: run.last_step + 1].tolist()]
    reasons = {kind: _reason(run, kind) for kind in BATCH_STEPS}
    for move, before, after in zip(run.moves, costs, costs[1:], strict=False):
        yield sentences(reasons[move.kind], _change(move, before, after))


def _reason(run: Descent, kind: Kind) -> str:
    if not run.is_batch:
        return say_counted(
            "θ follows the gradient of one row only, but J counts all rows.",
            "θ follows the gradient of {n} rows only, but J counts all rows.",
            run.batch_size,
        )
    if kind == "bounces" and not run.at_limit:
        return say("θ leaps across to the same height on the far side.")
    return say(BATCH_STEPS[kind])


def _change(move: Move, before: str, after: str) -> str:
    if move.kind == "bounces" or move.change == 0:
        return say("J stays at {J}.", J=after)
    if before == after and move.change > 0:
        return say("J rises by only {change}, to {J}.", change=num(move.change, 2), J=after)
    if before == after:
        return say("J falls by only {change}, to {J}.", change=num(-move.change, 2), J=after)
    if move.change > 0:
        return say("J rises from {before} to {after}.", before=before, after=after)
    return say("J falls from {before} to {after}.", before=before, after=after)


def _ending(run: Descent) -> str:
    J, least = _cost(run.costs[run.last_step]), _cost(run.least_cost)
    alpha, limit = run.alpha_and_limit
    if run.status == "converged" and least == J:
        return say(
            "θ has converged. J has reached its minimum of {J}, so more steps would gain nothing.", J=J
        )
    if run.status == "converged":
        return say(
            "θ has converged. J is {J}, so close to its minimum of {least} that we can stop.",
            J=J,
            least=least,
        )
    if run.status == "diverged" and run.above_limit:
        return say(
            "Descent has diverged, with J at {J}: α = {alpha} is above the limit of {limit}, "
            "so θ overshoots further and further.",
            J=J,
            alpha=alpha,
            limit=limit,
        )
    if run.status == "diverged":
        return say(
            "Descent has diverged, with J at {J}: α = {alpha} is too large for batches this small.",
            J=J,
            alpha=alpha,
        )
    said = say(
        "The steps have run out with J at {J}, {gap} above its minimum.", J=J, gap=num(run.shortfall, 2)
    )
    if run.is_batch and run.at_limit:
        return sentences(said, say("α is exactly at the limit, where an overshoot never dies away."))
    if run.is_batch and run.above_limit:
        return sentences(said, say("α is above the limit, where an overshoot grows at every step."))
    return said


def _ended(run: Descent) -> str:
    """For the steps that the student's gradient takes after the right one has finished."""
    step = run.last_step
    if run.status == "converged":
        J = _cost(run.costs[step])
        return say("The right gradient converged at step {step}, with J at {J}.", step=step, J=J)
    return say("The right gradient diverged at step {step}.", step=step)


def comparison(right: Walk, yours: Walk, mistake: Callable[[], str]) -> list[str]:
    """How the student's gradient differs at the start, and what that does to J at each step."""
    if not is_finite(yours, 0):
        return [say("Your gradient is not a finite number at the start.")]
    if same_path(right, yours):
        return [say("Your gradient follows the same path.")]
    last = yours.last_step
    costs = [_cost(J) for J in yours.costs[: last + 1].tolist()]
    said = [mistake()]
    said += [say("Your gradient gives J = {J}.", J=J) for J in costs[1:]]
    if not is_finite(yours, last):
        said[-1] = say("Your gradient is not a finite number at step {step}.", step=last)
    elif last == 0:
        said.append(say("Yours takes no step."))
    elif yours.status == "converged":
        said[-1] = say("Yours converged at step {step}, with J at {J}.", step=last, J=costs[-1])
    elif yours.status == "diverged":
        said[-1] = say("Yours diverged at step {step}, with J at {J}.", step=last, J=costs[-1])
    return said


def _mistake(ours: Descent, theirs: Descent) -> str:
    mismatch = mismatch_at_start(ours, theirs)
    if mismatch is None:
        return say("Your gradient is right there, but not at every later θ.")
    yours = vector(mismatch.theirs)
    if mismatch.ratio is None:
        right = vector(mismatch.right)
        return say("Your gradient there is {yours}, and the right one is {right}.", yours=yours, right=right)
    said = say(
        "Your gradient there is {yours}, which is {ratio} times the right one.",
        yours=yours,
        ratio=num(mismatch.ratio, 6),
    )
    return sentences(said, say(HINTS[mismatch.slip])) if mismatch.slip else said


def about_shape(run: Descent) -> str:
    said = [
        say("J is a parabola.") if run.surface.n_parameters == 1 else _shape(run.surface.elongation),
        say("Batch descent converges for α below 2 / λmax = {limit}.", limit=num(run.limit, 3)),
    ]
    if not run.is_batch:
        said.append(say("Each step here uses {rows}.", rows=n_rows(run.batch_size)))
    return sentences(*said)


def about_theta(surface: Surface) -> str:
    if not surface.design.features:
        return say("The model predicts θ₀ for every row.")
    if surface.is_line:
        return say("The model is {formula}.", formula=f"θ₀ + θ₁ × {_feature(surface, 1)}")
    if surface.n_parameters == 1:
        return say("The model is {formula}.", formula=f"θ₀ × {_feature(surface, 0)}")
    if surface.standardize:
        return say("θ is for standardised features.")
    return say("θ is for the features in their own units.")


def _feature(surface: Surface, j: int) -> str:
    """A column of X as descent sees it."""
    name, mean, deviation = brief(surface.design.names[j]), float(surface.shift[j]), surface.scale[j]
    if not surface.standardize:
        return name
    if not surface.factor.intercept:  # then nothing is taken away
        return f"{name} / {num(deviation)}"
    # An error in the mean counts against the deviation, so both are shown to the same decimal place.
    decimals = decimals_for(deviation, USUAL)
    mean = round(mean, decimals)
    digits = max(USUAL, decimals + 1 - decimals_for(abs(mean), 1))
    sign = "+" if mean < 0 else "−"
    return f"({name} {sign} {num(abs(mean), digits)}) / {num(deviation)}"


def _shape(elongation: float) -> str:
    if math.isinf(elongation):
        return say(
            "J is a valley with a level floor: some columns are constant or collinear, "
            "so many θ fit equally well."
        )
    if elongation > LONGEST:
        return say("J is a ravine more than {times} times as long as it is wide.", times=num(LONGEST))
    if elongation > RAVINE:
        return say("J is a ravine {times} times as long as it is wide.", times=num(elongation, 2))
    if elongation >= ROUND:
        return say("J is a valley {times} times as long as it is wide.", times=num(elongation, 2))
    return say("J is a round bowl.")
