"""What logistic regression says of a target without two classes, and of classes that are separated."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import numpy as np

from ..data.checks import listed
from ..data.columns import Frame
from ..data.design import Design, make_design
from ..errors import InputError, Mistake
from ..language.messages import say, say_counted, sentences, series
from ..language.numbers import num
from .logistic_fit import LogisticFit, fit_logistic
from .metrics import is_zero_or_one, truth

TRIES = 4  # formulas that are fitted in the search for one to offer


def two_class_design(formula: str, data: Frame) -> Design:
    design = make_design(formula, data)
    truth(design)  # which refuses a target that does not vary
    if len(design.classes) == 2 or is_zero_or_one(design):
        return design
    raise InputError(_not_two_classes(design, data))


def _not_two_classes(design: Design, data: Frame) -> str:
    target, name = design.formula.target, design.target.name
    if design.classes:
        cause = say(
            "Logistic regression tells two classes apart, and {name!r} has {n}: {classes}. "
            "decision_tree can predict them all.",
            name=name,
            n=len(design.classes),
            classes=listed(design.classes),
        )
        cause = sentences(cause, _for_a_tree(design))
        column = target.spelt.removeprefix("factor(")[:-1] if target.code == "factor ( _0 )" else target.spelt
        tests = (f"I({column} == {listed([level])})" for level in design.target.levels)
        if formula := _first_that_fits(tests, design, data):
            offer = say("To tell one class from the rest, use this formula: {formula}", formula=formula)
            return f"{cause}\n{offer}"
        return cause

    values = np.unique(design.y)
    if len(values) == 2:
        return say(
            "The target {name!r} holds the numbers {values}, and not 0 and 1. If they stand for two classes, "
            "write {code} before the ~.",
            name=name,
            values=series(map(num, values)),
            code=f"factor({target.spelt})",
        )
    cause = say(
        "Logistic regression tells two classes apart, and {name!r} holds {n:,} different numbers. "
        "linear_regression can predict a number.",
        name=name,
        n=len(values),
    )
    tests = (f"I({target.spelt} > {np.median(design.y):.{digits}g})" for digits in (3, 6, 15))
    if formula := _first_that_fits(tests, design, data):
        offer = say("To tell high values from low ones, use this formula: {formula}", formula=formula)
        return f"{cause}\n{offer}"
    return cause


def _for_a_tree(design: Design) -> str | None:
    if any(len(term) > 1 for term in design.formula.terms):
        return say("For a tree, join the features with + rather than * or :.")
    return None


def _first_that_fits(targets: Iterator[str], design: Design, data: Frame) -> str | None:
    for target in islice(targets, TRIES):
        formula = f"{target} ~ {_features(design)}"
        with suppress(Mistake):
            if not fit_logistic(make_design(formula, data)).separation:
                return formula
    return None


def _features(design: Design) -> str:
    """The right side of the formula, with every column named."""
    return design.formula.write(design.formula.terms).removeprefix(design.formula.target.spelt).lstrip(" ~")


def about_separation(design: Design, fit: LogisticFit) -> str:
    """What is separated, by which terms."""
    assert fit.separation
    terms = series(design.term_names[k] for k in _separating_terms(design, fit))
    if fit.separation.rows.all():
        return say(
            "The classes are perfectly separated: a boundary in {terms} puts every row on its own "
            "class's side.",
            terms=terms,
        )
    return say_counted(
        "The classes are partly separated (quasi-separation): a boundary in {terms} puts {n} row on its own "
        "class's side, and all the others lie exactly on it. A category that holds only one class can "
        "do this.",
        "The classes are partly separated (quasi-separation): a boundary in {terms} puts {n} rows on their "
        "own class's side, and all the others lie exactly on it. A category that holds only one class can "
        "do this.",
        int(fit.separation.rows.sum()),
        terms=terms,
    )


def why_no_fit(design: Design, fit: LogisticFit, data: Frame) -> str:
    lines = [
        about_separation(design, fit),
        say(
            "Making the S-curve steeper at that boundary always lowers the log loss, so the coefficients "
            "would grow for ever and there is no best fit. tr.Logistic shows this step by step."
        ),
        sentences(
            say("Check whether a feature gives the answer away, or there are too few rows for the features."),
            say("decision_tree can predict separated classes."),
            _for_a_tree(design),
        ),
    ]
    if formula := _without_separation(design, fit, data):
        lines.append(say("To fit without the separation, use this formula: {formula}", formula=formula))
    return "\n".join(lines)


def _separating_terms(design: Design, fit: LogisticFit) -> list[int]:
    """The positions of the terms that make the boundary, the strongest first."""
    assert fit.separation
    first, positive = int(design.formula.intercept), design.target.x == 1
    columns = [design.columns()[j - first] for j in fit.columns[first:]]
    if first and fit.separation.rows.all():
        for column in columns:
            x = column.on(slice(None))
            if x[positive].min() > x[~positive].max() or x[positive].max() < x[~positive].min():
                return [column.term]
    strength = np.abs(fit.separation.direction * fit.factor.length[fit.columns])[first:]
    return list(dict.fromkeys(columns[j].term for j in np.argsort(-strength, kind="stable") if strength[j]))


def _without_separation(design: Design, fit: LogisticFit, data: Frame) -> str | None:
    """A formula that has a best fit, found by leaving out the strongest separating term a few times."""
    for _ in range(TRIES):
        worst = set(design.formula.terms[_separating_terms(design, fit)[0]])
        terms = [term for term in design.formula.terms if not worst <= set(term)]
        if not terms:
            return None
        try:
            design = two_class_design(design.formula.write(terms), data)  # it may have more complete rows
        except Mistake:
            return None
        fit = fit_logistic(design)
        if not fit.separation:
            return design.formula.text
    return None
