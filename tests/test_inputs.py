"""A beginner's formulas, frames and options give the right answer, or a message that names the remedy."""

import datetime
import decimal
import re
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose

import teachreg as tr

N = 60
rng = np.random.default_rng(0)
BASE = pd.DataFrame({"x": rng.normal(size=N), "z": rng.integers(1, 9, N), "g": rng.choice(list("abc"), N)})
BASE["y"] = 2 * BASE.x + BASE.z + (BASE.g == "b") + rng.normal(size=N)
ODD = BASE.assign(**{"CFC-11": BASE.x**2, "my col": BASE.x**3, "class": BASE.z % 2, "身高": BASE.z**2})
FUNCTIONS = {
    "linear_regression": tr.linear_regression,
    "gradient_descent": tr.gradient_descent,
    "normal_equation": tr.normal_equation,
    "stepwise": tr.stepwise,
    "decision_tree": tr.decision_tree,
    "bagging": partial(tr.bagging, trees=3),
    "random_forest": partial(tr.random_forest, trees=3),
    "boosting": partial(tr.boosting, trees=3),
    "cross_validate": partial(tr.cross_validate, folds=3),
}
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def each(names, table):
    return pytest.mark.parametrize(names, table.values(), ids=list(table))


def without(left_out):
    return {name: function for name, function in FUNCTIONS.items() if name != left_out}


def refused(words):
    return pytest.raises((ValueError, TypeError), match=".*".join(map(re.escape, words.split(" … "))))


def answer(function, data, formula="y ~ ."):
    """What a function makes of the data, having checked that it shows no NaN."""
    result = function(formula, data)
    assert not re.search(r"\b(nan|inf)\b", f"{result!r} {result._repr_html_()}", re.IGNORECASE)
    return np.asarray(result.predict(data) if hasattr(result, "predict") else result.scores)


@pytest.mark.parametrize(
    "formula, column",
    [
        ("y ~ I(z^2)", BASE.z**2),
        ("y ~ I(z**-1)", 1 / BASE.z),
        ("y ~ I(-x^2)", -(BASE.x**2)),
        ("y ~ I(z^30)", BASE.z**30.0),
        ("y ~ log(z, base = 2)", np.log2(BASE.z)),
        ("y～log（z）＋1", np.log(BASE.z)),
        ("y ~ `CFC-11`", BASE.x**2),
        ("y ~ class", BASE.z % 2),
        ("y ~ 身高", BASE.z**2),
        ("y ~ I(g == 'a' | !x > 0)", (BASE.g == "a") | (BASE.x <= 0)),
        ("y ~ factor(class)", BASE.z % 2),
        ('y ~ relevel(factor(class), ref = "1")', 1 - BASE.z % 2),
        ("y ~ scale(x, scale = FALSE)", BASE.x - BASE.x.mean()),
        ("y ~ I(x - mean(x))", BASE.x - BASE.x.mean()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_formula_means_what_it_says(formula, column):
    model, plain = (
        tr.linear_regression(formula, ODD),
        tr.linear_regression("y ~ c", BASE.assign(c=1.0 * column)),
    )
    assert_allclose(model.coef, plain.coef)
    assert_allclose(model.predict(ODD.head(1)), plain.fitted.head(1))  # one row has no mean of its own


@pytest.mark.parametrize(
    "formula, words",
    [
        ("y ~ x + x^2", "Write I(x^2)"),
        ("y ~ x**3", "Write I(x^3)"),
        ("y ~ `my col`^2", "Write I(`my col`^2)"),
        ("y ~ x²", "I(x^2)"),
        ("y ~ x*x", "write I(x^2)"),
        ("y ~ 2*x", "inside I()"),
        ("y ~ x / z", "I(a / b)"),
        ("y ~ x - z", "I(a - z)"),
        ("y ~ x | g", "| cannot stand between"),
        ("y ~ x, z", "Join features with +"),
        ("y ~ x z", "Join features with +"),
        ("y ~ x + y", "target 'y' is also on the right"),
        ("y ~ x:I(y^2)", "target 'y' is also on the right"),
        ("y ~ log(z - 1)", "infinite … 'z' is 1 … log1p"),
        ("y ~ sqrt(x)", "undefined"),
        ("y ~ xx", "Did you mean 'x'?"),
        ("y ~ CFC-11", "backticks … `CFC-11`"),
        ("y ~ my col", "`my col`"),
        ("y ~ data$x", "no data$ before it"),
        ("y ~ data['x']", "Name each column alone"),
        ("y ~ ln(z)", "no function 'ln' … 'log'"),
        ("y ~ log(g)", "arithmetic on text"),
        ("y ~ log(z", "never closed"),
        ("y ~ I(x, z)", "too many positional arguments"),
        ("y ~ I(z == '1')", "Remove the quotes"),
        ("y ~ poly(x, z)", "one column and a degree"),
        ("y ~ factor(z, levels = c(2, 1))", "relevel"),
        ("y ~ poly(z, 9)", "number of different values"),
        ("y ~ scale(0 * x)", "constant"),
        ("y ~ relevel(factor(z), ref = 2)", "in quotes"),
        ("y = x", "with one ~"),
        ("y ~ 0", "Add a feature"),
        ("g ~ x", "use decision_tree"),
    ],
)
def test_a_mistaken_formula_gets_its_remedy(formula, words):
    with refused(words):
        tr.linear_regression(formula, ODD)


def test_many_separate_interactions_are_within_the_limit():
    data = pd.DataFrame(np.random.default_rng(1).normal(size=(N, 13))).add_prefix("v")
    model = tr.linear_regression("v0 ~ " + " + ".join(f"v1 * v{k}" for k in range(2, 13)), data)
    assert len(model.coef) == 24


SAME = {
    "nullable": BASE.convert_dtypes(),
    "categorical, with an unused level": BASE.astype({"g": pd.CategoricalDtype(list("abcd"))}),
    "objects": BASE.astype(object),
    "decimals": BASE.assign(z=BASE.z.map(decimal.Decimal)),
    "small integers": BASE.astype({"z": "uint8"}),
    "padded text": BASE.assign(g=BASE.g.mask(BASE.x > 0, BASE.g + " ")),
    "dates": BASE.assign(z=[datetime.date(2020, 1, day) for day in BASE.z]),
    "times with a zone": BASE.assign(
        z=pd.to_datetime(BASE.z, unit="D", utc=True).dt.tz_convert("Asia/Tokyo")
    ),
    "durations": BASE.assign(z=pd.to_timedelta(BASE.z, unit="h")),
    "repeated index": BASE.set_axis([7] * N),
    "names that are not text": BASE.rename(columns={"x": 0, "z": 1.5}),
    "names that look like code": BASE.rename(columns={"x": "exit()", "z": "a + `b` ~ {c}"}),
    "tiny": BASE.assign(x=BASE.x * 1e-9),
    "offset": BASE.assign(z=BASE.z + 1e9),
    "polars": pl.DataFrame(BASE.to_dict("list")).with_columns(pl.col("g").cast(pl.Categorical)),
}


@each("function", FUNCTIONS)
def test_every_form_of_a_frame_gives_the_same_answer(function):
    expected = answer(function, BASE)
    for name, data in SAME.items():
        assert_allclose(answer(function, data), expected, atol=1e-5, err_msg=name)


@each(
    "data, words",
    {
        "numbers as text": (BASE.astype({"z": str}), "'z' holds numbers stored as text … pd.to_numeric"),
        "a stray mark": (BASE.assign(x=BASE.x.astype(object).mask(BASE.z == 1, "?")), "'x' … numbers: '?'"),
        "decimal commas": (BASE.assign(z=BASE.z.astype(str) + ",5"), "'z' … '1,5'"),
        "a unit": (BASE.assign(z=BASE.z.astype(str) + " kg"), "'z' … '1 kg'"),
        "dates as text": (BASE.assign(z=pd.date_range("2020", periods=N).astype(str)), "pd.to_datetime"),
        "a few short dates": (BASE.assign(z=["1/5/24", "1/6/24"] * 30), "'1/5/24' … pd.to_datetime"),
        "months as text": (BASE.assign(z=["2024-01", "2024-02"] * 30), "'2024-01' … factor(z)"),
        "row numbers": (BASE.assign(id=range(N)), "'id' … identifier … '. - id'"),
        "a repeated id": (BASE.assign(student_id=np.arange(N) // 2), "'student_id' … identifier"),
        "names": (BASE.assign(who=[f"p{i}" for i in range(N)]), "'who' … identifier"),
        "two spellings": (BASE.assign(g=["Male", "female", "male."] * 20), "'Male' and 'male.' … factor(g)"),
        "full-width letters": (BASE.assign(g=["USA", "ＵＳＡ"] * 30), "'g' … typed in two ways"),
        "an empty column": (BASE.assign(note=None), "'note' lacks 60 of 60"),
        "infinity": (BASE.assign(x=np.inf), "x is infinite"),
        "huge": (BASE.assign(x=BASE.x * 1e200), "Change its unit"),
        "one name twice": (pd.concat([BASE, BASE.x], axis=1), "2 columns are named 'x'"),
        "lists": (BASE.assign(k=[[1]] * N), "one value"),
        "no rows": (BASE.head(0), "no rows"),
        "a dict": (BASE.to_dict(), "pd.DataFrame("),
    },
)
def test_every_function_refuses_a_misleading_frame(data, words):
    for function in FUNCTIONS.values():
        with refused(words):
            function("y ~ .", data)


def test_bands_of_ages_are_categories():
    assert len(tr.linear_regression("y ~ g", BASE.assign(g=["18-24", "25-34", "35-44"] * 20)).coef) == 3


@pytest.mark.parametrize("formula", ["y ~ x", "y ~ poly(x, 2)"])
def test_predicting_does_not_mix_dates_with_numbers(formula):
    dated = BASE.assign(x=pd.date_range("2020", periods=N))
    with refused("'x' held dates … '2021' … pd.to_datetime"):
        tr.linear_regression(formula, dated).predict(pd.DataFrame({"x": [2021]}))
    with refused("'x' held no dates … 2020-01-01"):
        tr.linear_regression(formula, BASE).predict(dated)


def test_boosting_learns_from_few_rows_or_says_why_it_cannot():
    errors = tr.boosting("y ~ .", BASE.head(15), trees=30).errors.train_rmse
    assert errors.iloc[-1] < errors.iloc[0] / 2
    with refused("minsplit=20 and 15 rows"):
        tr.boosting("y ~ .", BASE.head(15), minsplit=20)


def test_categories_may_differ_only_in_capitals_if_short_or_vouched_for():
    assert len(tr.linear_regression("y ~ g", BASE.assign(g=["AA", "Aa", "aa"] * 20)).coef) == 3
    assert len(tr.linear_regression("y ~ factor(g)", BASE.assign(g=["AABB", "AaBb", "aabb"] * 20)).coef) == 3


@each("function", without("decision_tree"))
def test_a_target_that_does_not_vary_is_refused(function):
    for y in (1.5, [0.3, 0.1 + 0.2] * 30):
        with refused("'y' is constant"):
            function("y ~ x", BASE.assign(y=y))
    with refused("only one row"):
        function("y ~ x", BASE.head(1))


def test_a_tree_of_one_row_or_a_constant_is_its_root():
    for data in (BASE.head(1), BASE.assign(y=1.5)):
        assert list(tr.decision_tree("y ~ .", data).nodes.value) == [data.y[0]]


@each("function", without("random_forest"))  # which would draw other features
def test_constant_and_repeated_columns_add_nothing(function):
    crowded = BASE.assign(one=0.1, yes=True, word="a", copy=BASE.x)
    function = partial(function, steps=3000) if function is tr.gradient_descent else function
    assert_allclose(answer(function, crowded), answer(function, BASE), atol=1e-8)


def test_aliased_columns_are_named():
    model = tr.linear_regression("y ~ .", BASE.assign(one=3, both=BASE.x + BASE.z))
    assert model.aliased == ["one", "both"]
    assert "No coefficient for one and both" in repr(model)
    assert tr.normal_equation("y ~ x + I(2 * x)", BASE).inverse is None


def test_more_features_than_rows():
    wide = pd.DataFrame(np.random.default_rng(1).normal(size=(6, 12))).add_prefix("v")
    for function in (tr.linear_regression, tr.stepwise):
        with refused('6 rows cannot support … direction="forward"'):
            function("v0 ~ .", wide)
    assert tr.stepwise("v0 ~ .", wide, "forward").model.df >= 1
    assert tr.normal_equation("v0 ~ .", wide).rank == 6


@each("function", FUNCTIONS)
def test_rows_with_gaps_are_counted(function):
    gaps = BASE.assign(x=BASE.x.mask(BASE.index < 2), g=BASE.g.mask(BASE.index == 5, " "))
    result = function("y ~ .", gaps)
    assert (result.n, result.n_dropped) == (57, 3)
    assert re.search("3 (left out|observations deleted)", repr(result))


@each("function", without("cross_validate"))
def test_predictions_line_up_with_the_new_rows(function):
    model, new = function("y ~ .", BASE), pd.DataFrame({"g": "b", "z": 2, "x": [0.5, None]}, ["p", "q"])
    assert model.predict(new).isna().to_dict() == {"p": False, "q": True}
    assert model.predict(new.tail(1)).isna().all()
    assert model.predict(new.head(0)).empty
    with refused("'g' has the category 'zebra' … knows 'a', 'b', 'c'"):
        model.predict(new.assign(g="zebra"))
    with refused("no column 'x'. Did you mean 'X'?"):
        model.predict(new.rename(columns={"x": "X"}))
    with refused("'z' was numeric"):
        model.predict(new.assign(z="many"))


def test_a_result_keeps_its_own_copy_of_the_data():
    data = BASE.copy()
    model = tr.linear_regression("y ~ x", data)
    data.loc[0, ["x", "y"]] = 99.0
    assert_allclose(model.residuals, tr.linear_regression("y ~ x", BASE).residuals)


@each("function", without("decision_tree"))
def test_a_name_stays_text_in_html(function):
    html = function("y ~ `<b>$x$`", BASE.rename(columns={"x": "<b>$x$"}))._repr_html_()
    assert "&lt;b&gt;$x$" in html
    assert "<b>$x$" not in html


@each("function", FUNCTIONS)
def test_no_rounding_noise_is_shown(function):
    centred = BASE[["x", "y"]] - BASE[["x", "y"]].mean()
    for data in (centred, BASE.assign(y=2 * BASE.x), BASE.assign(y=0.1 + 0.7 * (BASE.x > 0))):
        result = partial(function, steps=5000) if function is tr.gradient_descent else function
        result = result("y ~ .", data)
        text = repr(result.summary().coefficients.estimate) if hasattr(result, "summary") else ""
        assert not re.search(r"e[-−](1[3-9]|[2-9]\d)", text + repr(result))


def test_a_search_starts_from_exactly_no_fit():
    assert tr.stepwise("y ~ .", BASE, "forward").rounds.loc[0, ["r2", "adj_r2"]].tolist() == [0, 0]
    assert "R-squared: 0, Adjusted R-squared: 0" in repr(tr.linear_regression("y ~ 1", BASE).summary())


def columns(k, n=3):
    return pd.DataFrame(np.random.default_rng(0).normal(size=(n, k))).add_prefix("v")


def test_a_huge_tree_prints_only_its_start():
    tree = tr.decision_tree("v0 ~ v1 + v2", columns(3, 900), cp=0, minsplit=2)
    lines = str(tree).splitlines()
    assert len(lines) == 1_006
    assert f"and {len(tree.nodes) - 1_000} more nodes" in lines[-1]


def categories(k, n):
    return pd.DataFrame({"y": np.arange(n) % 7, "g": [f"c{i % k}" for i in range(n)]})


@each(
    "call, words",
    {
        "rows": (lambda: tr.linear_regression("v0 ~ v1", columns(2, 1_000_001)), "limit of 1,000,000"),
        "features": (lambda: tr.linear_regression("v0 ~ .", columns(1_002)), "limit of 1,000"),
        "interactions": (lambda: tr.linear_regression("v0 ~ .^5", columns(50)), "limit of 1,000"),
        "products": (
            lambda: tr.linear_regression(
                "v0 ~ " + "*".join(f"(v{k} + v{k + 20})" for k in range(1, 20)), columns(50)
            ),
            "expands to more than",
        ),
        "much text": (
            lambda: tr.linear_regression(
                "y ~ x", pd.DataFrame({"y": 1, "x": [*map(str, range(9_000)), "?"]})
            ),
            "not plain numbers: '?'",
        ),
        "categories": (lambda: tr.linear_regression("y ~ g", categories(301, 700)), "limit of 300"),
        "terms": (lambda: tr.stepwise("v0 ~ .", columns(202)), "limit of 200"),
        "classes": (lambda: tr.decision_tree("g ~ y", categories(21, 99)), "limit of 20"),
        "subsets": (lambda: tr.decision_tree("factor(y) ~ g", categories(15, 99)), "limit of 14"),
        "steps": (lambda: tr.gradient_descent("y ~ x", BASE, steps=10**7), "to 1,000,000"),
        "trees": (lambda: tr.bagging("y ~ x", BASE, trees=2_001), "to 2,000"),
        "trees × rows": (lambda: tr.bagging("v0 ~ v1", columns(2, 60_000), 2_000), "fewer trees"),
        "folds": (lambda: tr.cross_validate("y ~ x", BASE, folds=61), "60 rows cannot fill 61 folds"),
        "swapped": (lambda: tr.linear_regression(BASE, "y ~ x"), "formula comes first"),
        "alpha": (lambda: tr.gradient_descent("y ~ x", BASE, alpha=0), "above 0"),
        "alpha as text": (lambda: tr.gradient_descent("y ~ x", BASE, alpha="0.1"), "must be a number"),
        "start": (lambda: tr.gradient_descent("y ~ x", BASE, start=[1]), "(Intercept) and x"),
        "direction": (lambda: tr.stepwise("y ~ .", BASE, "back"), "'backward'"),
        "choices": (lambda: tr.stepwise("y ~ .", BASE, choices=["x", "x"]), "not a candidate in round 2"),
        "cp": (lambda: tr.decision_tree("y ~ x", BASE, cp=-1), "from 0 to 1"),
        "tree interaction": (lambda: tr.decision_tree("y ~ x * z", BASE), "with +"),
        "mtry": (lambda: tr.random_forest("y ~ .", BASE, mtry=4), "from 1 to 3"),
        "test": (lambda: tr.boosting("y ~ .", BASE, test=25), "share of rows"),
        "one column": (lambda: tr.correlations(BASE[["x", "g"]]), "two numeric columns"),
        "huge correlation": (lambda: tr.correlations(BASE.assign(x=BASE.x * 1e200)), "Change its unit"),
    },
)
def test_limits_and_options(call, words):
    with refused(words):
        call()
