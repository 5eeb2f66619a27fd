"""What gradient descent says: its sentence for each step, the update rule, and its quiz."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..data.text import count, num
from ..models.descent import Descent
from ..player.lettering import brief, shortened
from ..player.markup import Markup, by, el
from ..player.scene import heads, table
from .descent_panels import Run
from .quiz import Guess, Question
from .words import theta

RULE_ROWS, QUESTIONS = 3, 3


def vector(values: np.ndarray) -> str:
    return f"({', '.join(map(num, values[:RULE_ROWS].tolist()))}{', …' * (len(values) > RULE_ROWS)})"


def narration(run: Run) -> Markup:
    right = run.right
    said = list(_sentences(right, run.end))
    if right.status == "diverged":
        cause = (
            f"α = {num(right.alpha)} is above the limit of {num(right.limit, 3)}, "
            "so every step overshoots by more than the last"
        )
        if right.alpha < right.limit:
            cause = f"α = {num(right.alpha)} is too large for batches this small"
        said[-1] = f"descent has diverged, with J at {num(right.path.cost[-1])}: {cause}."
        said[0] = said[0][0].upper() + said[0][1:]
    elif right.status == "running":
        said[-1] = (
            f"the steps have run out with J at {num(right.path.cost[-1], 5)}, "
            f"{num(max(right.path.cost[-1] - right.least_cost, 0), 2)} above its minimum."
        )
    if run.yours is None:
        return by("step", said)
    return el("span", by("step", said), el("span.yours", " ", by("step", _comparison(right, run.yours))))


def _sentences(run: Descent, end: int) -> Iterator[str]:
    path, least, batch = run.path, run.least_cost, run.batch_size == run.n
    costs = path.cost[:end].tolist()
    J, minimum = [num(cost, 5) for cost in costs], num(least, 5)
    back = (
        (path.slope[1:end] * path.slope[: end - 1]).sum(axis=1) < 0
    ).tolist()  # the gradient has turned round
    rows = "one row" if run.batch_size == 1 else f"{run.batch_size:,} rows"
    yield (
        f"Descent starts at θ = {vector(path.theta[0])}, where the cost J is {J[0]}; "
        f"the least that it can be is {minimum}."
    )
    for k in range(1, end):
        change = f"from {J[k - 1]} to {J[k]}"
        if k == run.converged_at:
            yield f"θ has converged. The gradient is all but zero, so J stays at its minimum of {minimum}."
        elif not batch:
            yield (
                f"θ follows the gradient of {rows} only, "
                f"and J on all rows {'rises' if costs[k] > costs[k - 1] else 'falls'} {change}."
            )
        elif costs[k] > costs[k - 1] and run.alpha > run.limit:
            yield (
                "α is above the limit, so θ lands higher up the far side of the valley, "
                f"and J rises {change}."
            )
        elif J[k] == J[k - 1] and costs[k] > 1.01 * least and run.alpha > 0.01 * run.limit:
            yield f"θ is stuck on the ravine's floor, which is so flat that J barely moves from {J[k]}."
        elif J[k] == J[k - 1]:
            yield f"J barely moves from {J[k]}, and is {num(max(costs[k] - least, 0), 2)} above its minimum."
        elif back[k - 1]:
            yield f"θ jumps across the valley but lands lower, so J falls {change}."
        elif costs[k] - least > 0.99 * (costs[k - 1] - least):
            yield (
                f"{'α is so small' if run.alpha < 0.01 * run.limit else 'the valley floor is so flat'} that "
                f"J only creeps {change}."
            )
        else:
            yield f"θ moves downhill, against the gradient, and J falls {change}."


def _comparison(right: Descent, yours: Descent) -> Iterator[str]:
    """How the student's gradient differs at the start, and what that does to J."""
    if not len(yours.path.cost) or not np.isfinite(yours.path.slope[0]).all():
        yield "Your gradient is not a finite number there."
        return
    both = min(len(right.path.cost), len(yours.path.cost))
    if np.allclose(
        yours.path.theta[:both], right.path.theta[:both], 1e-6, 1e-9 * np.abs(right.path.theta[:both]).max()
    ):
        yield "Your gradient follows the same path."
        return
    ours, theirs = right.path.slope[0], yours.path.slope[0]
    ratio = theirs @ ours / (ours @ ours or 1)
    hint = ""
    if np.allclose(theirs, ratio * ours, atol=1e-9 * np.abs(theirs).max()):
        known = {
            -1: "check the sign",
            right.batch_size: "divide by m",
            2: "the ½ in J cancels the 2",
            0.5: "the ½ cancels",
        }
        hint = next((f": {words}" for k, words in known.items() if np.isclose(ratio, k)), "")
        hint = f", which is {num(ratio)} times the right one{hint}" * (not np.isclose(ratio, 1))
    yield f"Your gradient there is {vector(theirs)}{hint or ', and the right one is ' + vector(ours)}."
    yield from (f"Your gradient gives J = {num(cost, 5)}." for cost in yours.path.cost[1:].tolist())
    if yours.path.blew_up:
        yield f"Yours diverged at step {len(yours.path.cost) - 1}{hint.replace(', which is', ', being')}."


def rule(run: Run, questions: Sequence[Question]) -> Markup:
    path, alpha, names = run.right.path, run.right.alpha, run.right.design.names
    rows = []
    for j, name in enumerate(names[:RULE_ROWS]):
        now, slope = path.theta[: run.end, j], path.slope[: run.end, j]
        written = [*map(num, now.tolist()), num(float(now[-1]) - alpha * float(slope[-1]))]
        slopes = list(map(num, slope.tolist()))
        if run.right.converged_at is not None:
            slopes[-1], written[-1] = "≈ 0", written[-2]
        after = [
            by(questions[k].axis, ["?", text]) if k < len(questions) else text
            for k, text in enumerate(written[1:])
        ]
        cells = [
            el("td", by("step", written[:-1])),
            el("td", f"− {num(alpha)} ×"),
            el("td.error", by("step", slopes)),
        ]
        name = f"{theta(j)} {shortened(name.strip('()').lower() if name == '(Intercept)' else name, 110)}"
        rows.append(
            el(
                "tr",
                el("th", name, scope="row"),
                *cells,
                el("td.model.strong", "= ", by("step", after)),
                data_link=theta(j),
            )
        )
    first = f"{RULE_ROWS} of {len(names)}" if len(names) > RULE_ROWS else "parameter"
    return table("The update rule", heads(first, "θ now", "− α ×", "∂J/∂θ", "θ next"), rows, "even")


def ground(run: Descent, plane: bool) -> Markup:
    surface = run.surface
    curvatures = surface.curvatures[surface.curvatures > 1e-28 * surface.curvatures[0]]
    longer = np.sqrt(curvatures[0] / curvatures[-1])
    shape = (
        "a round bowl"
        if longer < 1.5
        else f"a {'ravine' if longer > 5 else 'valley'} {num(longer, 2)} times as long as it is wide"
    )
    if surface.factor.R.shape[1] - 1 > np.linalg.matrix_rank(surface.stand_ins[0]) or (
        longer > 1e7 and surface.standardize
    ):
        shape = (
            "a valley with a level floor: some columns are constant or collinear, so many θ fit equally well"
        )
    units = (
        f"θ is for {'standardised features' if surface.standardize else 'the features in their own units'}"
    )
    if plane:
        name, (shift, scale) = brief(run.design.names[1]), surface.units
        x = (
            f"({name} {'−+'[int(shift[1] < 0)]} {num(abs(shift[1]))}) / {num(scale[1])}"
            if surface.standardize
            else name
        )
        units = f"The line is θ₀ + θ₁ × {x}"
    batches = "" if run.batch_size == run.n else f" Each step here uses {count(run.batch_size, 'row')}."
    return el(
        "p",
        (
            f"{units}. J is {shape}. Batch descent converges for α below 2 / λmax = "
            f"{num(run.limit, 3)}.{batches}"
        ),
    )


def questions(run: Descent) -> list[Question]:
    asked = []
    for k in range(min(QUESTIONS, len(run.path.cost) - 1)):
        now, move = run.path.theta[k], -run.alpha * run.path.slope[k]
        landings = [
            (now + move, "θ moves against the gradient, by α times its size."),
            (
                now - move,
                "That adds α × ∂J/∂θ and climbs; the gradient points uphill, so the rule subtracts it.",
            ),
            (now + move * (np.arange(len(now)) == 0), "That moves only θ₀; every θ moves at once."),
            (
                run.surface.minimum,
                "That is the minimum itself; descent knows only the slope where it stands.",
            ),
        ]
        guesses: dict[str, Guess] = {}
        for i, (place, why) in enumerate(landings):
            off = float(np.linalg.norm(place - now - move))
            verdict = why if i == 0 else f"It is {num(off, 3)} away from {vector(now + move)}. {why}"
            guesses.setdefault(
                vector(place), Guess(f"θ = {vector(place)}", i == 0, off, verdict, tuple(place))
            )
        shuffled = np.random.default_rng(k).permutation(list(guesses))
        asked.append(
            Question(k, "Where does θ land after the next step?", [guesses[text] for text in shuffled])
        )
    return asked
