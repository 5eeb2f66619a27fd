"""Probabilities and partial dependence of ensembles."""

import teachreg as tr

from ..test_inputs import BASE
from .making import given, option


def _proba(formula):
    return tr.bagging(formula, BASE, 2).predict_proba(BASE)


def _dependence(feature="x", **options):
    return tr.bagging("y ~ x + z", BASE, 2).partial_dependence(feature, **options)


def _held_out(feature):
    """The only row that has a w is held out."""
    tested = tr.bagging("y ~ x", BASE, 1, test=0.5).test.index[0]
    data = BASE.assign(w=BASE.z.where(BASE.index == tested))
    return tr.bagging("y ~ x + w", data, 1, test=0.5).partial_dependence(feature)


CASES = {
    "a forest's probabilities": given(_proba, "z ~ x", "factor(z)", "factor(z) ~ x"),
    "dependence on no feature": given(_dependence, "X", "Did you mean 'x'", "x"),
    "dependence on a list": given(_dependence, ["x", "z"], "such as 'x'", "x"),
    "dependence on gaps alone": given(_held_out, "w", "another feature", "x"),
    "points of dependence": option(_dependence, "points", 1, "from 2 to 1,000", 2),
}
