"""What gradient descent says: its sentence for each step, and what it says of the cost surface."""

from collections.abc import Iterator

import numpy as np

from ...language.numbers import count, decimals_for, num
from ...language.width import brief
from ...models.descent import RAVINE, Descent, Surface
from ...models.result import denoise
from ...scene.markup import Markup, by, el
from ..digits import USUAL
from .panels import Run
from .rule import vector

BATCH_STEPS = {
    "bounces": "α is at the limit, so θ leaps across to the same height on the far side, and {change}.",
    "rises": "α is above the limit, so θ lands higher up the far side of the valley, and {change}.",
    "overshoots": "θ jumps across the valley but lands lower, so {change}.",
    "creeps": "θ creeps along the ravine's floor, which is almost flat, and {change}.",
    "crawls": "α is so small that θ hardly moves, and {change}.",
    "falls": "θ moves downhill, against the gradient, and {change}.",
}


def narration(run: Run) -> Markup:
    right = run.right
    said = [_start(right), *_steps(right)]
    if right.last_step:
        said[-1] = _ending(right)
    if run.last_step > right.last_step:
        said.append(_ended(right))
    if run.yours is None:
        return by("step", said)
    return el("span", by("step", said), el("span.yours", " ", by("step", _comparison(right, run.yours))))


def _start(run: Descent) -> str:
    start, J, least = vector(run.path.theta[0]), num(run.costs[0], 5), num(run.least_cost, 5)
    if run.converged_at == 0:
        return f"Descent starts at θ = {start}, where the cost J is {J}. That is the minimum already."
    if run.last_step == 0:
        return (
            f"Descent starts at θ = {start}, where the cost J is {J}. Its first step is too large to compute."
        )
    return f"Descent starts at θ = {start}, where the cost J is {J}; the least that it can be is {least}."


def _steps(run: Descent) -> Iterator[str]:
    J, batch = [num(cost, 5) for cost in run.costs[: run.last_step + 1].tolist()], run.batch_size == run.n
    rows = "one row" if run.batch_size == 1 else f"{run.batch_size:,} rows"
    for (kind, change), before, after in zip(run.moves, J, J[1:], strict=False):
        words = _change(before, after, 0 if kind == "bounces" else change)
        if not batch:
            yield f"θ follows the gradient of {rows} only. On all rows, {words}."
        elif kind == "bounces" and not run.at_limit:
            yield f"θ leaps across to the same height on the far side, and {words}."
        else:
            yield BATCH_STEPS[kind].format(change=words)


def _change(before: str, after: str, change: float) -> str:
    if change == 0:
        return f"J stays at {after}"
    if before == after and change > 0:
        return f"J rises by only {num(change, 2)}, to {after}"
    if before == after:
        return f"J falls by only {num(-change, 2)}, to {after}"
    if change > 0:
        return f"J rises from {before} to {after}"
    return f"J falls from {before} to {after}"


def _ending(run: Descent) -> str:
    J, least = num(run.costs[run.last_step], 5), num(run.least_cost, 5)
    (alpha, limit), batch = run.alpha_and_limit, run.batch_size == run.n
    if run.status == "converged" and least == J:
        return f"θ has converged. J has reached its minimum of {least}, so more steps would gain nothing."
    if run.status == "converged":
        return f"θ has converged. J is {J}, so close to its minimum of {least} that we can stop."
    if run.status == "diverged" and run.above_limit:
        return (
            f"descent has diverged, with J at {J}: α = {alpha} is above the limit of {limit}, "
            "so θ overshoots further and further."
        )
    if run.status == "diverged":
        return f"descent has diverged, with J at {J}: α = {alpha} is too large for batches this small."
    gap = num(float(run.surface.height(run.path.theta[-1])), 2)
    said = f"the steps have run out with J at {J}, {gap} above its minimum."
    if batch and run.at_limit:
        return f"{said} α is exactly at the limit, where an overshoot never dies away."
    if batch and run.above_limit:
        return f"{said} α is above the limit, where an overshoot grows at every step."
    return said


def _ended(run: Descent) -> str:
    """For the steps that the student's gradient takes after the right one has finished."""
    if run.status == "converged":
        J = num(run.costs[run.last_step], 5)
        return f"the right gradient converged at step {run.last_step}, with J at {J}."
    return f"the right gradient diverged at step {run.last_step}."


def _comparison(right: Descent, yours: Descent) -> list[str]:
    """How the student's gradient differs at the start, and what that does to J."""
    if not len(yours.path.cost) or not np.isfinite(yours.path.slope[0]).all():
        return ["Your gradient is not a finite number at the start."]
    both, noise = min(len(right.path.cost), len(yours.path.cost)), right.surface.noise
    ours, theirs = right.path.slope[:both], yours.path.slope[:both]
    agree = (np.abs(theirs - ours) <= 1e-6 * np.abs(ours).max(axis=0) + 1e-10 * noise).all(axis=1)
    if agree.all():
        return ["Your gradient follows the same path."]
    first = "Your gradient is right there, but not at every later θ."
    if not (np.abs(theirs[0] - ours[0]) <= 1e-6 * np.abs(ours[0]) + 1e-10 * noise).all():
        first = _mistake(denoise(theirs[0], noise), denoise(ours[0], noise), right.batch_size)
    last = yours.last_step
    said = [first, *(f"Your gradient gives J = {num(J, 5)}." for J in yours.costs[1 : last + 1].tolist())]
    if not np.isfinite(yours.path.slope[last]).all():
        said[-1] = f"Your gradient is not a finite number at step {last}."
    elif last and yours.status != "running":
        J = num(yours.costs[last], 5)
        if yours.status == "converged":
            said[-1] = f"Yours converged at step {last}, with J at {J}."
        else:
            said[-1] = f"Yours diverged at step {last}, with J at {J}."
    elif yours.status != "running":
        said.append("Yours takes no step.")
    return said


def _mistake(theirs: np.ndarray, ours: np.ndarray, m: int) -> str:
    largest = np.abs(ours).argmax()
    ratio = theirs[largest] / ours[largest] if ours[largest] else 0
    if not (ratio and np.allclose(theirs, ratio * ours, 1e-6, 0)):
        return f"Your gradient there is {vector(theirs)}, and the right one is {vector(ours)}."
    known = [
        (-1, "check the sign"),
        (m, "divide by m"),
        (2, "the ½ in J cancels the 2"),
        (0.5, "the 2 from the square cancels the ½"),
    ]
    hints = [hint for factor, hint in known if np.isclose(ratio, factor)]
    said = f"Your gradient there is {vector(theirs)}, which is {num(ratio, 6)} times the right one"
    return f"{said}: {hints[0]}." if len(hints) == 1 else f"{said}."  # with m = 2, two mistakes look alike


def ground(run: Descent, plane: bool) -> Markup:
    said = [
        _units(run.surface, plane),
        _shape(run.surface.elongation),
        f"Batch descent converges for α below 2 / λmax = {num(run.limit, 3)}.",
    ]
    if run.batch_size < run.n:
        said.append(f"Each step here uses {count(run.batch_size, 'row')}.")
    return el("p", " ".join(said))


def _units(surface: Surface, plane: bool) -> str:
    if not plane and surface.standardize:
        return "θ is for standardised features."
    if not plane:
        return "θ is for the features in their own units."
    name, shift, scale = brief(surface.design.names[1]), surface.units[0][1], surface.units[1][1]
    if not surface.standardize:
        return f"The line is θ₀ + θ₁ × {name}."
    # An error in the mean counts against the spread, so both are shown to the same decimal place.
    decimals = decimals_for(scale, USUAL)
    size = round(abs(float(shift)), decimals)
    mean, sign = num(size, max(USUAL, decimals + 1 - decimals_for(size, 1))), "+" if shift < 0 < size else "−"
    return f"The line is θ₀ + θ₁ × ({name} {sign} {mean}) / {num(scale)}."


def _shape(longer: float) -> str:
    if longer == np.inf:
        return (
            "J is a valley with a level floor: some columns are constant or collinear, "
            "so many θ fit equally well."
        )
    if longer > 1e12:  # rounding error hides the true figure
        return "J is a ravine more than 1e12 times as long as it is wide."
    if longer > RAVINE:
        return f"J is a ravine {num(longer, 2)} times as long as it is wide."
    if longer >= 1.05:
        return f"J is a valley {num(longer, 2)} times as long as it is wide."
    return "J is a round bowl."
