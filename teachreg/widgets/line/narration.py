"""What FitLine says at each step."""

from ...language.messages import say, say_counted
from ...language.numbers import fixed, num
from ...language.width import brief
from ...models.lines import BestLine, Lines
from ...scene.markup import Markup, by, el, filled, live, space


def narration(steps: Lines) -> Markup:
    best, yours = steps.best, live("@your_sse", "000,000")
    turns = [_turn(steps, k) for k in range(1, len(steps.slope) - 1)]
    on_step = by("step", [_baseline(best), *turns, _after_move(best) if best.moved else _best(best)])
    beside = filled(say("Your line, through the rings, has an SSE of {sse}."), sse=yours)
    holding = filled(
        say("Your line's squared residuals add up to SSE = {sse}; the best line has {least}."),
        sse=yours,
        least=num(best.sse),
    )
    return by(
        "holding", [el("span", on_step, by("tried", [None, el("span.yours", space(), beside)])), holding]
    )


def _baseline(best: BestLine) -> str:
    return say(
        "The baseline guesses the mean {target}, {mean}, for every row; "
        "its squared errors add up to SST = {sst}.",
        target=brief(best.design.target.name),
        mean=num(best.y_mean),
        sst=num(best.sst),
    )


def _turn(steps: Lines, k: int) -> str:
    slope, before, after = num(steps.slope[k]), num(steps.sse[k - 1]), num(steps.sse[k])
    if steps.best.slope == 0:
        return say("Turning the baseline either way would raise its SSE, so it stays at {sse}.", sse=after)
    if before == after:
        return say(
            "Turning the baseline to a slope of {slope} leaves its SSE at about {sse}.",
            slope=slope,
            sse=after,
        )
    return say(
        "Turning the baseline to a slope of {slope} lowers its SSE from {before} to {after}.",
        slope=slope,
        before=before,
        after=after,
    )


def _best(best: BestLine) -> str:
    return say(
        "No line has a smaller SSE than this one, {sse}: "
        "it removes {share} of the baseline's error, so R² = {r2}.",
        sse=num(best.sse),
        share=f"{best.r2:z.1%}",
        r2=fixed(best.r2),
    )


def _after_move(best: BestLine) -> str:
    return say_counted(
        "With {n} point moved, the best slope is {slope} and R² is {r2}; they were {old_slope} and {old_r2}.",
        "With {n} points moved, the best slope is {slope} and R² is {r2}; "
        "they were {old_slope} and {old_r2}.",
        len(best.moved),
        slope=num(best.slope),
        r2=fixed(best.r2),
        old_slope=num(best.original.slope),
        old_r2=fixed(best.original.r2),
    )
