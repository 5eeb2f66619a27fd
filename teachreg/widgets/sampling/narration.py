"""Sampling's sentences: the start, one for each sample, and a verdict on the spread and on the intervals."""

import math

from ...language.messages import message, say, sentences
from ...models.sampling import Samples
from .words import Words


def narration(run: Samples) -> list[str]:
    words = Words(run)
    if run.resampled and math.isnan(run.centre):
        return [
            say(
                "The sample of {n:,} rows has too few different rows to give the {slope} of {term}, "
                "so its resamples cannot give it either. Use a larger n.",
                n=run.plan.n,
                slope=words.slope,
                term=run.term,
            )
        ]
    if run.resampled:
        return [_one_sample(run, words), *_resamples(run, words), _spread(run, words), _middle(run, words)]
    return [_population(run, words), *_samples(run, words), _spread(run, words), _coverage(run, words)]


def _population(run: Samples, words: Words) -> str:
    return say(
        "Pretend that these {rows:,} rows are the whole population, so their {slope}, {truth}, is the true "
        "one. A study sees only a sample. Each step draws {n:,} rows at random, with replacement, and fits "
        "them.",
        rows=run.design.n,
        slope=words.slope,
        truth=words.value(run.centre),
        n=run.plan.n,
    )


def _one_sample(run: Samples, words: Words) -> str:
    return say(
        "A real study has only one sample: here {n:,} rows, with {slope} {estimate}. The bootstrap lets it "
        "stand in for the population. Each step draws {n:,} of its rows, with replacement, and fits them.",
        n=run.plan.n,
        slope=words.slope,
        estimate=words.value(run.centre),
    )


def _samples(run: Samples, words: Words) -> list[str]:
    covers = message(
        "Sample {k} has {slope} {estimate}, with a standard error of {error}. Its {level} interval, "
        "{lower} to {upper}, covers the true {slope}, {truth}."
    )
    misses = message(
        "Sample {k} has {slope} {estimate}, with a standard error of {error}. Its {level} interval, "
        "{lower} to {upper}, misses the true {slope}, {truth}."
    )
    none = message("Sample {k} has too few different rows to give this {slope}, so it is not counted.")
    texts = [covers if covered else misses for covered in run.covers]
    each = zip(run.estimates.tolist(), run.std_errors.tolist(), *run.intervals, texts, strict=True)
    return [
        say(none, k=k, slope=words.slope)
        if math.isnan(estimate)
        else say(
            text,
            k=k,
            slope=words.slope,
            estimate=words.value(estimate),
            error=words.error(error),
            level=words.level,
            **words.apart(lower, upper, run.centre),
        )
        for k, (estimate, error, lower, upper, text) in enumerate(each, 1)
    ]


def _resamples(run: Samples, words: Words) -> list[str]:
    said = []
    for k, (estimate, left_out) in enumerate(zip(run.estimates.tolist(), run.left_out, strict=True), 1):
        if math.isnan(estimate):
            text = message(
                "Resample {k} has too few different rows to give this {slope}, so it is not counted."
            )
        elif left_out:
            text = message(
                "Resample {k} leaves out {left_out:,} of the {n:,} rows, and repeats others in their place. "
                "Its {slope} is {estimate}."
            )
        else:
            text = message("Resample {k} happens to draw every row once. Its {slope} is {estimate}.")
        value = "" if math.isnan(estimate) else words.value(estimate)
        said.append(say(text, k=k, left_out=left_out, n=run.plan.n, slope=words.slope, estimate=value))
    return said


def _spread(run: Samples, words: Words) -> str:
    if not run.comparable:
        return say("These samples have too few different rows to compare with the formula. Use a larger n.")
    if run.resampled:
        text = message(
            "The {k} estimates have a standard deviation of {spread}: the bootstrap's standard error. "
            "The formula gives {error}."
        )
    else:
        text = message(
            "The {k} estimates have a standard deviation of {spread}. The formula tries to tell that from "
            "one sample, and typically gives {error}."
        )
    if run.spread_agrees:
        verdict = say("With this many samples, luck can explain the difference.")
    elif run.resampled:
        verdict = say(
            "Luck seldom makes such a gap. The formula needs a right model and equal scatter; "
            "the bootstrap needs many rows."
        )
    else:
        verdict = say("Luck seldom makes such a gap. The formula needs a right model and equal scatter.")
    numbers = {"k": run.known.sum(), "spread": words.error(run.spread), "error": words.error(run.std_error)}
    return sentences(say(text, **numbers), verdict)


def _coverage(run: Samples, words: Words) -> str:
    k, covered = int(run.known.sum()), int(run.covers.sum())
    if not k:
        return say("No sample gave an interval. Use a larger n.")
    count = say(
        "The interval covered the true {slope} in {covered} of {k} samples.",
        covered=covered,
        k=k,
        slope=words.slope,
    )
    if run.coverage_agrees:
        verdict = message(
            "The promise is {level} in the long run, and luck can explain a count like this. From one "
            "sample, you cannot tell whether yours covers."
        )
    elif covered < run.plan.level * k:
        verdict = message(
            "Luck seldom falls so far below {level}. The promise needs a right model and equal scatter and, "
            "in small samples, normal errors."
        )
    else:
        verdict = message(
            "Luck seldom goes so far above {level}. The promise needs a right model and equal scatter and, "
            "in small samples, normal errors."
        )
    return sentences(count, say(verdict, level=words.level))


def _middle(run: Samples, words: Words) -> str:
    (lower, upper), (formula_lower, formula_upper) = run.middles[-1], run.one_interval
    formula = say(
        "The formula's interval is {lower} to {upper}.",
        lower=words.value(formula_lower),
        upper=words.value(formula_upper),
    )
    if math.isnan(lower):
        too_few = say(
            "The bootstrap's {level} interval needs at least {fewest:,} estimates, and there are {k}.",
            level=words.level,
            fewest=run.fewest_for_middle,
            k=run.known.sum(),
        )
        return sentences(too_few, formula)
    if run.truth is None:
        text = message(
            "The middle {level} of the estimates, {lower} to {upper}, is the bootstrap's interval."
        )
        ends = {"lower": words.value(lower), "upper": words.value(upper)}
        unknown = say("These rows are all that we have, so nobody can say whether either covers the truth.")
        return sentences(say(text, level=words.level, **ends), formula, unknown)
    if lower <= run.truth <= upper:
        text = message(
            "The middle {level} of the estimates, {lower} to {upper}, is the bootstrap's interval. "
            "It covers the true {slope}, {truth}."
        )
    else:
        text = message(
            "The middle {level} of the estimates, {lower} to {upper}, is the bootstrap's interval. "
            "It misses the true {slope}, {truth}."
        )
    return sentences(
        say(text, level=words.level, slope=words.slope, **words.apart(lower, upper, run.truth)), formula
    )
