"""Short ways to write a case: a mistake, words of its message, and the remedy."""

import re
from types import SimpleNamespace

import teachreg as tr

from ..test_inputs import BASE

lm = tr.linear_regression


def case(mistake, words, remedy):
    return SimpleNamespace(mistake=mistake, words=words, remedy=remedy)


def option(call, name, wrong, words, right):
    return case(lambda: call(**{name: wrong}), words, lambda _: call(**{name: right}))


def given(call, wrong, words, right):
    """`wrong` and `right` are an argument, or a function that makes a large one."""

    def make(value):
        return value() if getattr(value, "__name__", "") == "<lambda>" else value

    return case(lambda: call(make(wrong)), words, lambda _: call(make(right)))


def on(function, formula, data=BASE, **fixed):
    return lambda **options: function(formula, data, **fixed | options)


def frames(function=lm, formula="y ~ .", **options):
    return lambda data: function(formula, data, **options)


def formulas(function, data=BASE):
    return lambda formula: function(formula, data)


def quoted_option(error, name):
    return float(re.search(rf"{name}=([\d.e-]*\d)", str(error))[1])


def offered(error):
    return re.findall(r"(?m)se this formula: (.*)$", str(error))
