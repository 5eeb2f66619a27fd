"""A formula's terms, their order and their names equal those of R's terms(), as reference/terms.R saved."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import teachreg as tr
from teachreg.data.design import make_design
from teachreg.data.formula import parse, term_name
from teachreg.errors import InputError

R = json.loads((Path(__file__).parent / "reference" / "terms.json").read_text())


def expanded(text):
    formula = parse(text, list("abycde"))
    return formula.intercept, " ".join(map(term_name, formula.terms))


def test_random_formulas_expand_as_in_r():
    compared = 0
    for text, intercept, labels in R:
        try:
            assert expanded(text) == (intercept, labels), text
            compared += 1
        except InputError:  # what R passes over in silence: x:x, or a minus that removes nothing or all
            assert re.search(r" - \D|([a-e]|log\(a\))(:| \* )\1", text), text
    assert compared > len(R) / 2


@pytest.mark.parametrize(
    "right", ["a +", "a b", "(a + b", "a + b)", "()", "1 * a", "a:0", "(a + b)^0", "(a + b)^2^2", ". + -a"]
)
def test_what_r_refuses_or_misreads_is_refused(right):
    with pytest.raises(InputError, match="cannot be read"):
        expanded(f"y ~ {right}")


def test_a_power_past_the_number_of_variables_adds_nothing():
    assert expanded("y ~ (a + b + c)^1000000000") == (True, "a b c a:b a:c b:c a:b:c")


@pytest.mark.parametrize("right", [".^2", ".^1000000000", " * ".join(f"x{k}" for k in range(40))])
def test_a_vast_expansion_is_refused_before_it_is_made(right):
    with pytest.raises(InputError, match="expands to more than"):
        parse(f"y ~ {right}", ["y", *(f"x{k}" for k in range(600))])


@pytest.mark.parametrize("unit", [1e-20, 1, 1e20])
def test_poly_is_orthonormal_in_any_unit_and_new_rows_get_the_same_polynomials(unit):
    data = pd.DataFrame({"x": np.random.default_rng(0).uniform(5, 9, 80) * unit, "y": range(80)})
    design = make_design("y ~ poly(x, 12)", data)
    X = design.matrix()
    assert_allclose(X.T @ X, np.diag([80] + [1] * 12), atol=1e-10)
    assert_allclose(design.new(data[:3]).matrix(), X[:3])


def test_poly_names_only_the_rows_that_it_cannot_use():
    data = pd.DataFrame({"x": [-3, 0, 1, 2, 3, 4, 5], "y": range(7)})
    with pytest.raises(InputError, match="in 2 of the rows, where 'x' is -3, 0"):
        tr.linear_regression("y ~ poly(log(x), 2)", data)
