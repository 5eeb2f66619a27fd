"""The quiz: after the first samples, what will all of them show?"""

import math
from itertools import pairwise

from ...language.messages import say
from ...language.numbers import num
from ...models.sampling import Samples
from ...scene.quiz import Guess, Question
from .words import Words

TIMES = 4  # as many rows
MOST_ROWS = 5000  # above which those larger samples would keep the student waiting
FAR = 5  # the factor between the spreads on offer


def questions(run: Samples) -> list[Question]:
    if not run.comparable:
        return []
    words = Words(run)
    asked = (
        [_left_out(run), _centre(run, words)]
        if run.resampled
        else [_coverage(run, words), _more_rows(run, words)]
    )
    return [question for question in [*asked, _spread(run, words)] if question]


def _question(step: int, text: str, distances: dict[str, float], verdict: str) -> Question:
    """The guess that comes nearest to what happens is right."""
    least = min(distances.values())
    return Question(
        step, text, [Guess(g, far == least, far - least, verdict) for g, far in distances.items()]
    )


def _coverage(run: Samples, words: Words) -> Question:
    k, covered, level = int(run.known.sum()), int(run.covers.sum()), run.plan.level
    edges = sorted({0, round(k * level * 0.6), round(k * level * 0.9), k})
    bands = {
        say("{low} to {high}", low=low, high=end - 1): max(low - covered, covered - end + 1, 0)
        for low, end in pairwise(edges)
    }
    return _question(
        1,
        say(
            "Of {k} such {level} intervals, how many will cover the true {slope}?",
            k=k,
            level=words.level,
            slope=words.slope,
        ),
        bands | {say("all of them"): k - covered},
        say("It will be {covered} of {k}.", covered=covered, k=k),
    )


def _more_rows(run: Samples, words: Words) -> Question | None:
    larger = run.but("population", TIMES * run.plan.n) if run.plan.n <= MOST_ROWS else None
    if larger is None or not larger.comparable:
        return None
    share = larger.spread / run.spread
    offered = {say("the same"): 1, say("half as wide"): 1 / 2, say("a quarter as wide"): 1 / 4}
    return _question(
        2,
        say(
            "With {more:,} rows a sample, not {n:,}, the histogram would be about:",
            more=larger.plan.n,
            n=run.plan.n,
        ),
        {text: abs(math.log(share / guess)) for text, guess in offered.items()},
        say(
            "Here its standard deviation would be {share} times as large. In large samples, four times the "
            "rows halve it.",
            share=num(share, 2),
        ),
    )


def _spread(run: Samples, words: Words) -> Question | None:
    error = run.formula_errors[2]
    if not error > 0:
        return None
    return _question(
        3,
        say(
            "The formula's standard error is {error}. The estimates' standard deviation will end nearest to:",
            error=words.error(error),
        ),
        {
            words.error(guess): abs(math.log(run.spread / guess))
            for guess in (error / FAR, error, error * FAR)
        },
        say(
            "It will be {spread}. That standard deviation is what a standard error tries to tell.",
            spread=words.error(run.spread),
        ),
    )


def _left_out(run: Samples) -> Question:
    share = run.left_out[0] / run.plan.n
    offered = {say("none"): 0, say("a third"): 1 / 3, say("two thirds"): 2 / 3}
    return _question(
        0,
        say("About what share of the rows will the first resample leave out?"),
        {text: abs(share - guess) for text, guess in offered.items()},
        say("It leaves out {share:.0%}. On average, a resample leaves out about a third.", share=share),
    )


def _centre(run: Samples, words: Words) -> Question | None:
    median, others = run.median, {say("zero"): 0.0, say("the true {slope}", slope=words.slope): run.truth}
    # A value close to the sample's own could win by luck, and teach the wrong thing.
    offered = {
        text: value
        for text, value in others.items()
        if value is not None and abs(value - run.centre) > run.spread
    }
    if not offered:
        return None
    offered[say("the sample's {slope}", slope=words.slope)] = run.centre
    return _question(
        1,
        say("The middle of the finished histogram will be nearest to:"),
        {text: abs(median - guess) / run.spread for text, guess in offered.items()},
        say(
            "Its median will be {median}. Resamples know only the sample, whose {slope} is {estimate}.",
            median=words.value(median),
            slope=words.slope,
            estimate=words.value(run.centre),
        ),
    )
