"""What FitLine says at each step."""

from ...language.numbers import count, fixed, num
from ...language.width import brief
from ...models.linear import LinearModel
from ...models.lines import Lines, mean_point
from ...scene.markup import Markup, by, el, live


def narration(steps: Lines, original: LinearModel, moved: int) -> Markup:
    yours = live("@your_sse", "000,000")
    holding = el(
        "span",
        "Your line's squared residuals add up to SSE = ",
        yours,
        f"; the best line has {num(steps.best.sse)}.",
    )
    beside = by(
        "tried", [None, el("span.yours", " Your line, through the rings, has an SSE of ", yours, ".")]
    )
    return by("holding", [el("span", by("step", sentences(steps, original, moved)), beside), holding])


def sentences(steps: Lines, original: LinearModel, moved: int) -> list[str]:
    model, sse = steps.best, [num(value) for value in steps.sse]
    said = [
        f"The baseline guesses the mean {brief(model.design.target.name)}, {num(mean_point(model)[1])}, for "
        f"every row; its squared errors add up to SST = {num(model.sst)}."
    ]
    for slope, before, after in zip(steps.slope[1:-1], sse, sse[1:], strict=False):
        if not model.fit.theta[1]:
            said.append(f"Turning the baseline either way would raise its SSE, so it stays at {after}.")
        elif before == after:
            said.append(f"Turning the baseline to a slope of {num(slope)} leaves its SSE at about {after}.")
        else:
            said.append(
                f"Turning the baseline to a slope of {num(slope)} lowers its SSE from {before} to {after}."
            )
    if moved:
        return [
            *said,
            f"With {count(moved, 'point')} moved, the best slope is {num(model.fit.theta[1])} and R² is "
            f"{fixed(model.r2)}; they were {num(original.fit.theta[1])} and {fixed(original.r2)}.",
        ]
    return [
        *said,
        f"No line has a smaller SSE than this one, {num(model.sse)}: "
        f"it removes {model.r2:z.1%} of the baseline's error, so R² = {fixed(model.r2)}.",
    ]
