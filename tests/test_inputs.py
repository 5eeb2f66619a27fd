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
    "best_subset": partial(tr.stepwise, direction="exhaustive"),
    "ridge": tr.ridge,
    "lasso": tr.lasso,
    "decision_tree": tr.decision_tree,
    "bagging": partial(tr.bagging, trees=3),
    "random_forest": partial(tr.random_forest, trees=3),
    "boosting": partial(tr.boosting, trees=3),
    "cross_validate": partial(tr.cross_validate, folds=3),
}
TREES = ["decision_tree", "bagging", "random_forest", "boosting"]  # they keep rows that lack a feature
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def each(names, table):
    return pytest.mark.parametrize(names, table.values(), ids=list(table))


def without(*left_out):
    return {name: function for name, function in FUNCTIONS.items() if name not in left_out}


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
        "numbers as text": (BASE.astype({"z": str}), "'z' holds numbers stored as text … astype(float)"),
        "a stray mark": (BASE.assign(x=BASE.x.astype(object).mask(BASE.z == 1, "?")), "'x' … numbers: '?'"),
        "decimal commas": (BASE.assign(z=BASE.z.astype(str) + ",5"), "'z' … '1,5'"),
        "a unit": (BASE.assign(z=BASE.z.astype(str) + " kg"), "'z' … '1 kg'"),
        "dates as text": (BASE.assign(z=pd.date_range("2020", periods=N).astype(str)), "pd.to_datetime"),
        "a few short dates": (BASE.assign(z=["1/5/24", "1/6/24"] * 30), "'1/5/24' … like 2024-03-15"),
        "months as text": (BASE.assign(z=["2024-01", "2024-02"] * 30), "'2024-01'"),
        "row numbers": (BASE.assign(id=range(N)), "'id' … identifier"),
        "a repeated id": (BASE.assign(student_id=np.arange(N) // 2), "'student_id' … identifier"),
        "names": (BASE.assign(who=[f"p{i}" for i in range(N)]), "'who' … identifier"),
        "two spellings": (BASE.assign(g=["Male", "female", "male."] * 20), "'Male' and 'male.'"),
        "No beside no": (BASE.assign(g=["No", "no", "Yes"] * 20), "'no' and 'No'"),
        "one letter": (BASE.assign(g=["M", "F", "m"] * 20), "'m' and 'M'"),
        "feet and inches": (
            BASE.assign(z=[f"5'{k % 12}\"" for k in range(N)]),
            "'z' holds numbers with a unit",
        ),
        "a serial number": (
            BASE.assign(invoice_no=20240000 + 37 * rng.permutation(N)),
            "'invoice_no' … identifier",
        ),
        "full-width letters": (BASE.assign(g=["USA", "ＵＳＡ"] * 30), "'g' … typed in two ways"),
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


@pytest.mark.parametrize(
    "labels",
    [
        ["18-24", "25-34", "35-44"],
        ["<25", "25-50", ">50"],
        ["< 25", "25 to 50", "50+"],
        [f"{5 * k}-{5 * k + 4}" for k in range(15)],
        [f"{k} High Street" for k in range(15)],
        [f"{k} {street} Rd" for k in range(5) for street in ("Mill", "Oak", "Park")],
        ["4th", "5th", "6th"],
    ],
)
def test_bands_and_addresses_are_categories(labels):
    data = BASE.assign(g=labels * (N // len(labels)))
    assert len(tr.linear_regression("y ~ . - x - z", data).coef) == len(labels)


@pytest.mark.parametrize("name", ["votes_no", "children_no", "rowers", "index"])
def test_counts_are_not_identifiers(name):
    for counts in (
        np.random.default_rng(0).integers(200, 9_000, N),
        np.random.default_rng(0).integers(0, 40, N),
    ):
        assert name in tr.linear_regression("y ~ .", BASE.assign(**{name: counts})).coef


def test_correlations_skip_what_is_not_a_number_and_list_it():
    data = BASE.assign(unit=BASE.z.astype(str) + " kg", digits=BASE.z.astype(str), rare=BASE.x[:2], one=1)
    found = tr.correlations(data)
    assert_allclose(found.matrix, BASE[["x", "z", "y"]].corr())
    assert found.skipped == ["g", "unit", "digits", "rare", "one"]
    assert "g, unit, digits, rare and one" in repr(found)


def test_r_squared_with_no_intercept_is_marked():
    model = tr.linear_regression("y ~ 0 + z", BASE)
    assert model.r2 == pytest.approx(1 - (model.residuals**2).sum() / (BASE.y**2).sum())
    assert "uncentred R² 0." in repr(model)
    assert "uncentred" in repr(model.summary())
    assert "uncentred" not in repr(tr.linear_regression("y ~ z", BASE).summary())


def test_an_ordered_rule_lists_only_levels_that_reach_its_node():
    sizes = ["XS", "S", "M", "L", "XL"]
    data = pd.DataFrame(
        {"size": pd.Categorical(sizes * 20, sizes, ordered=True), "y": [0, 3, 10, 12, 30] * 20}
    )
    tree = tr.decision_tree("y ~ size", data, cp=0)
    for node in tree.nodes[1:].itertuples():
        assert data["size"].isin(node.rule.removeprefix("size=").split(",")).sum() == node.n


def test_a_tree_shows_dates_as_dates():
    days = pd.date_range("2025-12-01", periods=N)
    tree = tr.decision_tree("y ~ day", pd.DataFrame({"day": days, "y": 1.0 * (days >= "2025-12-29")}))
    assert list(tree.nodes.rule) == ["root", "day< 2025-12-29", "day>=2025-12-29"]


@each("function", FUNCTIONS)
def test_gaps_that_cost_many_rows_name_their_columns(function):
    gaps = BASE.assign(y=BASE.y.mask(BASE.index < 14), x=BASE.x.mask(BASE.index == 20))
    result = function("y ~ .", gaps)
    assert ("in y" if result.design.keeps_gaps else "14 in y and 1 in x") in repr(result)


@pytest.mark.parametrize("direction", ["backward", "both"])
def test_stepwise_scores_copies_and_nested_categories_as_a_fresh_fit_does(direction):
    crowded = BASE.assign(copy=BASE.x, total=BASE.x + BASE.z, h=BASE.g + (BASE.z > 4).astype(str), one=1)
    crowded = crowded.assign(is_b=1.0 * (BASE.g == "b"), again=BASE.g)
    found, model = tr.stepwise("y ~ .", crowded, direction), set(crowded.columns) - {"y"}
    for _, candidates in found.history.groupby("round"):
        for c in candidates.itertuples():
            fresh = tr.linear_regression(f"y ~ {' + '.join(['1', *model ^ {c.feature}])}", crowded)
            assert c.adj_r2 == pytest.approx(fresh.adj_r2)
        model ^= set(candidates.feature[candidates.chosen])


def test_choose_takes_features_however_they_are_listed(capsys):
    for features in (["x", "z"], ("x", "z", "x"), BASE.columns[:2]):
        assert list(tr.choose(BASE, "y", features)) == ["y", "x", "z"]
    assert list(tr.choose(ODD, "y", "my col")) == ["y", "my col"]
    assert list(tr.choose(BASE.rename(columns={"x": 2020, "y": 2021}), 2021, 2020)) == ["2021", "2020"]
    assert capsys.readouterr().out == ""
    assert list(tr.choose(BASE, "y", BASE.columns)) == ["y", "x", "z", "g"]
    assert "y is the target" in capsys.readouterr().out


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


def test_categories_may_differ_only_in_capitals_if_genotypes_or_vouched_for():
    assert len(tr.linear_regression("y ~ g", BASE.assign(g=["AA", "Aa", "aa"] * 20)).coef) == 3
    assert len(tr.linear_regression("y ~ factor(g)", BASE.assign(g=["AABB", "AaBb", "aabb"] * 20)).coef) == 3


@each("function", without("decision_tree"))
def test_a_target_that_does_not_vary_is_refused(function):
    for y in (1.5, [0.3, 0.1 + 0.2] * 30):
        with refused("'y' is constant"):
            function("y ~ x", BASE.assign(y=y))
    with refused("ne row … more rows"):
        function("y ~ x", BASE.head(1))


def test_a_tree_of_one_row_or_a_constant_is_its_root():
    for data in (BASE.head(1), BASE.assign(y=1.5)):
        assert list(tr.decision_tree("y ~ .", data).nodes.value) == [data.y[0]]


@each("function", without("random_forest", "ridge"))  # one draws other features; copies share a penalty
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


@pytest.mark.parametrize("name", FUNCTIONS)
def test_rows_with_gaps_are_counted(name):
    gaps = BASE.assign(y=BASE.y.mask(BASE.index < 2), g=BASE.g.mask(BASE.index == 5, " "))
    result, lost = FUNCTIONS[name]("y ~ .", gaps), 2 if name in TREES else 3
    assert (result.n, result.n_dropped) == (N - lost, lost)
    assert re.search(f"{lost} (left out|observations deleted)", repr(result))


def test_rows_that_a_tree_loses_for_lack_of_every_feature_are_not_blamed_on_the_target():
    gaps = BASE.assign(y=BASE.y.mask(BASE.index < 8), x=BASE.x.mask(BASE.index >= 55))
    assert "13 left out for missing values: 8 in y and 5 in x" in repr(tr.bagging("y ~ x", gaps, 2))


@pytest.mark.parametrize("name", ["decision_tree", "bagging", "boosting"])
def test_an_empty_column_costs_a_tree_nothing(name):
    model = FUNCTIONS[name]("y ~ .", BASE.assign(note=None))
    assert_allclose(model.predict(BASE.assign(note="new")), answer(FUNCTIONS[name], BASE))
    with refused("'note' lacks 60 of 60"):
        FUNCTIONS[name]("y ~ note", BASE.assign(note=None))


@each("function", without("cross_validate"))
def test_predictions_line_up_with_the_new_rows(function):
    model, new = function("y ~ .", BASE), pd.DataFrame({"g": "b", "z": 2, "x": [0.5, None]}, ["p", "q"])
    assert model.predict(new).isna().to_dict() == {"p": False, "q": not model.design.keeps_gaps}
    assert model.predict(new.tail(1)).equals(model.predict(new).tail(1))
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
