"""What Logistic says at each step of descent, and at each threshold."""

from collections.abc import Iterator
from functools import partial

from ...language.messages import message, say, say_counted, sentences
from ...language.numbers import num
from ...language.width import shortened
from ...models.logistic_descent import LogisticDescent, Slip
from ...scene.markup import Markup, by, el, space
from ..descent.narration import comparison, step_label
from ..descent.rule import vector
from ..descent.runs import Run
from .marks import ENDED, readings
from .stops import Stops

NAME_ROOM = 130  # pixels
HINTS: dict[Slip, str] = {
    "sign": message("Your gradient has the wrong sign: the error is p − y."),
    "sum": message("Your gradient is a sum over the rows: divide it by m."),
    "double": message("Your gradient is twice the right one: the log loss has no square, so there is no 2."),
    "half": message("Your gradient is half the right one: the log loss has no ½."),
    "no_sigmoid": message("Your gradient is that of least squares: put Xθ through the sigmoid to get p."),
    "backwards": message("Your sigmoid is backwards: p = 1 / (1 + exp(−z)), with a minus before z."),
    "rounded": message("Your gradient uses the predicted class, 0 or 1: use the probability itself."),
    "squared": message("Your gradient has an extra p(1 − p): with the log loss, that factor cancels."),
}


def narration(runs: list[Run[LogisticDescent]], stops: Stops, quiz: bool) -> Markup:
    descending = el("span", step_label(), by("alpha", (_descent(run, quiz) for run in runs)))
    return by(ENDED, [descending, by("threshold", _thresholds(runs[0].right, stops))])


def _descent(run: Run[LogisticDescent], quiz: bool) -> Markup:
    right = run.right
    said = [_start(right, brief=quiz or bool(run.yours)), *_steps(right)]
    if right.last_step > 0:
        said[-1] = _ending(right)
    if run.last_step > right.last_step:
        said.append(say("The right gradient stopped at step {step}.", step=right.last_step))
    if run.yours is None:
        return by("step", said)
    yours = comparison(right, run.yours, partial(_mistake, right, run.yours))
    if right.slip:  # it stays in sight, since some mistakes do not show at the start
        yours = [
            text if say(HINTS[right.slip]) in text else sentences(text, say(HINTS[right.slip]))
            for text in yours
        ]
    return el("span", by("step", said), el("span.yours", space(), by("step", yours)))


def _start(run: LogisticDescent, brief: bool) -> str:
    theta, J = run.path.theta[0], num(run.costs[0])
    if theta.any():
        said = say("Descent starts at θ = {theta}, where the log loss J is {J}.", theta=vector(theta), J=J)
    else:
        said = say(
            "Descent starts at θ = 0: every row gets the probability 0.5, and the log loss J is {J}.", J=J
        )
    if run.converged_at == 0:
        return sentences(said, say("That is its minimum already."))
    if run.last_step == 0:
        return sentences(said, say("Its first step is too large to compute."))
    if brief:
        return said
    if run.surface.standardize and run.design.features:
        return sentences(said, say("θ is for standardised features. After descent comes the threshold."))
    return sentences(said, say("After descent comes the threshold."))


def _steps(run: LogisticDescent) -> Iterator[str]:
    costs = run.costs[: run.last_step + 1].tolist()
    for before, after, overshoots in zip(costs, costs[1:], run.overshoots, strict=False):
        blanks = {"before": num(before), "after": num(after), "change": num(abs(after - before), 2)}
        if overshoots and after > before:
            move = say("α is too large here, so θ jumps across the valley and lands higher.")
        elif overshoots and after < before:
            move = say("θ jumps across the valley but lands lower.")
        else:
            move = say("θ moves against the gradient.")
        if after == before:
            change = say("J stays at {J}.", J=num(after))
        elif num(before) == num(after):
            change = say("J changes by only {change}, and is {after}.", **blanks)
        elif after > before:
            change = say("The log loss J rises from {before} to {after}.", **blanks)
        else:
            change = say(
                "The log loss J falls from {before} to {after}.",
                **blanks,
            )
        yield sentences(move, change)


def _ending(run: LogisticDescent) -> str:
    J = num(run.costs[run.last_step])
    if run.status == "converged":
        return say("θ has converged. J is {J}, so near its minimum that we can stop.", J=J)
    if run.status == "diverged":
        return say(
            "Descent has diverged, with J at {J}: α = {alpha} is far too large.", J=J, alpha=num(run.alpha)
        )
    if run.surface.is_separated:
        return say(
            "J is {J}, and descent can never finish: a boundary separates some or all of the rows by class, "
            "so a larger θ can always lower J.",
            J=J,
        )
    gap = num(run.costs[-1] - run.least_cost, 2)
    said = say("The steps have run out with J at {J}, {gap} above its minimum.", J=J, gap=gap)
    if run.overshoots[-1]:
        return sentences(said, say("θ is still jumping across the valley, so try a smaller α."))
    if run.alpha < run.surface.safe_alpha / 2:
        return sentences(said, say("Try a larger α, or more steps."))
    return said


def _mistake(right: LogisticDescent, yours: LogisticDescent) -> str:
    if right.slip:
        return say(HINTS[right.slip])
    theirs, ours = vector(yours.working.slope[0]), vector(right.working.slope[0])
    if theirs == ours:
        return say("Your gradient starts like the right one, but it does not follow the same path.")
    return say("Your gradient there is {yours}, and the right one is {right}.", yours=theirs, right=ours)


def _thresholds(run: LogisticDescent, stops: Stops) -> Iterator[str]:
    model = run.model
    label = shortened(model.labels[1], NAME_ROOM)
    for threshold, tn, fp, fn, tp in zip(readings(stops), *model.counts(stops.cuts), strict=True):
        if run.surface.is_separated:
            rule = say(
                "There is no best fit, so take a very steep one. Predict {label} (positive) where its "
                "probability is above {threshold}.",
                label=label,
                threshold=threshold,
            )
        else:
            rule = say(
                "Now take the best fit, and predict {label} (positive) where its probability is above "
                "{threshold}.",
                label=label,
                threshold=threshold,
            )
        found = say_counted(
            "This finds {found:,} of {n} positive row.",
            "This finds {found:,} of {n} positive rows.",
            tp + fn,
            found=tp,
        )
        alarms = say_counted(
            "It gives a false alarm for {alarms:,} of {n} negative row.",
            "It gives a false alarm for {alarms:,} of {n} negative rows.",
            fp + tn,
            alarms=fp,
        )
        yield sentences(rule, found, alarms)
