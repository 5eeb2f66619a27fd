"""cross_validate keeps each held-out fold from every model, and scores them all fairly."""

import itertools
import re
from functools import partial
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import teachreg as tr
from teachreg.models import held_out
from teachreg.scene.markup import text_of

from .screen import Screen
from .test_against_r import R
from .test_widgets import said, shown

LINE = {"line": tr.linear_regression}
NUMERIC = ["nmse", "mse", "rmse", "mae"]
RARE = pd.DataFrame({"x": range(40), "g": [*"uvuvuvuw", *"uv" * 16]}).eval("y = 2 * x + x % 3")
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def spy_on(data, formula="mpg ~ weight", **options):
    """The training and test frames that a model is given."""
    seen = []

    def model(formula, train):
        return SimpleNamespace(predict=lambda test: seen.append((train, test)) or np.zeros(len(test)))

    tr.cross_validate(formula, data.reset_index(drop=True), {"spy": model}, **options)
    return seen


@pytest.mark.parametrize("formula", ["mpg ~ weight", "log(mpg) ~ .", "I(mpg / weight) ~ weight"])
def test_a_model_sees_neither_the_held_out_rows_nor_their_target(cars, formula):
    seen = spy_on(cars.dropna(), formula)
    assert sorted(np.concatenate([test.index for _, test in seen])) == list(range(392))
    for train, test in seen:
        assert sorted([*train.index, *test.index]) == list(range(392))
        assert "mpg" not in test
        assert "weight" in test


def test_time_folds_train_only_on_the_past(cars):
    seen = spy_on(cars, folds=4, order="time")
    assert len(seen) == 4
    assert all(list(train.index) == list(range(test.index[0])) for train, test in seen)


def test_given_folds_keep_their_labels_when_rows_are_dropped(cars):
    result = tr.cross_validate("mpg ~ horsepower", cars, folds=cars.origin)
    japan = cars.query("origin == 'Japan'")
    guess = tr.linear_regression("mpg ~ horsepower", cars.query("origin != 'Japan'")).predict(japan)
    nmse = np.mean((japan.mpg.to_numpy() - guess.to_numpy()) ** 2) / cars.dropna().mpg.var(ddof=0)
    assert list(result.scores.index) == ["Europe", "Japan", "USA"]
    assert result.scores.linear["Japan"] == pytest.approx(nmse)
    assert result.folds.isna().sum() == 6


@pytest.mark.parametrize("run", [tr.cross_validate, lambda *given: tr.CrossValidation(*given).result])
def test_every_model_is_scored_on_the_same_complete_rows(penguins, run):
    formula, data = "body_mass_g ~ flipper_length_mm + sex", penguins.reset_index(drop=True)
    complete = data.dropna(subset=["body_mass_g", "flipper_length_mm", "sex"])
    assert tr.decision_tree(formula, data).n > len(complete)
    trees = {"tree": tr.decision_tree, "forest": partial(tr.random_forest, trees=3)}
    for models in trees, trees | LINE:
        result = run(formula, data, models, 3)
        assert list(result.folds.dropna().index) == list(complete.index)
        assert (result.n, result.n_dropped) == (len(complete), len(data) - len(complete))
        fold = result.folds[complete.index]
        for name, model in models.items():
            guesses = [model(formula, complete[fold != k]).predict(complete[fold == k]) for k in (1, 2, 3)]
            assert_allclose(result.predicted[name], pd.concat(guesses).sort_index())


def test_a_tree_with_a_formula_of_its_own_may_use_a_column_with_gaps(cars):
    models = {"tree": lambda _, data: tr.decision_tree("mpg ~ horsepower + year", data)} | LINE
    result = tr.cross_validate("mpg ~ weight", cars, models, 3)
    assert [np.isfinite(guess).sum() for guess in result.predicted.values()] == [len(cars)] * 2


def test_selecting_inside_the_fold_does_not_flatter_noise():
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 31))).add_prefix("v")
    chosen = tr.stepwise("v0 ~ .", noise).model.formula
    outside = tr.cross_validate(chosen, noise, {"m": tr.linear_regression}, folds=5).mean.m
    inside = tr.cross_validate("v0 ~ .", noise, {"m": tr.stepwise}, folds=5).mean.m
    assert inside > max(1, 1.5 * outside)


def test_estimators_and_pipelines_get_the_formulas_features(cars):
    by_name = make_column_transformer((StandardScaler(), ["weight"]), remainder="passthrough")
    estimator = LinearRegression()
    models = {"ours": tr.linear_regression, "theirs": estimator, "piped": make_pipeline(by_name, estimator)}
    scores = tr.cross_validate("log(mpg) ~ weight + poly(year, 2) + origin + horsepower", cars, models).scores
    assert_allclose(scores[["theirs", "piped"]], scores[["ours", "ours"]])
    assert not hasattr(estimator, "coef_")


def test_classes_are_scored_by_misclassification(penguins):
    data, features = penguins.dropna(), ["bill_depth_mm", "body_mass_g"]
    folds, model = np.arange(len(data)) % 5, make_pipeline(StandardScaler(), LogisticRegression())
    result = tr.cross_validate("sex ~ bill_depth_mm + body_mass_g", data, {"m": model}, folds)
    accuracy = cross_val_score(model, data[features], data.sex.to_numpy(str), cv=PredefinedSplit(folds))
    assert_allclose(result.scores.m, 1 - accuracy)
    assert 0 < tr.cross_validate("factor(year) ~ body_mass_g", data).mean.tree < 1
    assert "misclassification rate" in repr(result)


@pytest.mark.parametrize(
    "model, words",
    [
        (LinearRegression, r"Add brackets: LinearRegression\(\)"),
        (tr.linear_regression("y ~ x", pd.DataFrame({"x": [1, 2, 3], "y": [1, 3, 2]})), "function itself"),
        (
            lambda _, data: tr.linear_regression("log(mpg) ~ weight", data),
            r"log\(mpg\), but is scored on mpg",
        ),
        (lambda formula, data: None, "returned NoneType"),
        (lambda formula, data: SimpleNamespace(predict=lambda rows: 1.0), "one finite number for each"),
        (lambda formula, data: SimpleNamespace(predict=lambda rows: rows.origin), "one finite number"),
    ],
)
def test_a_mistaken_model_is_named(cars, model, words):
    with pytest.raises((ValueError, TypeError), match=f"'mine'.*{words}"):
        tr.cross_validate("mpg ~ weight", cars, {"mine": model})


def test_mistaken_folds_are_explained(penguins):
    for folds, words in [
        ([1, 2], "2 labels for 344 rows"),
        (penguins.island[::-1], "another order"),
        (343, "342 rows cannot fill 343 folds"),
        ("island", "pass the column itself"),
        (penguins.sex, "no label for 9 rows"),
    ]:
        with pytest.raises(ValueError, match=words):
            tr.cross_validate("body_mass_g ~ bill_depth_mm", penguins, folds=folds)


# The scores


def frame_from_r(name):
    return tr.datasets.cars() if name == "cars" else pd.DataFrame(R["frames"][name]["columns"])


@pytest.mark.parametrize("case", R["validated"], ids=lambda case: case["data"])
@pytest.mark.parametrize("metric", ["nmse", "nmse_by_fold"])
def test_both_kinds_of_nmse_equal_rs(case, metric):
    data = frame_from_r(case["data"])
    folds = np.arange(len(data)) % case["folds"]
    assert_allclose(tr.cross_validate(case["formula"], data, folds=folds, metric=metric).mean, case[metric])


def test_small_folds_do_not_mislead_at_the_defaults(cars):
    mtcars, ships = frame_from_r("mtcars"), frame_from_r("ships")
    assert tr.cross_validate("mpg ~ .", mtcars).mean.linear == pytest.approx(0.31, abs=0.005)
    by_fold = tr.cross_validate("mpg ~ .", mtcars, metric="nmse_by_fold")
    assert by_fold.mean.linear == pytest.approx(2.27, abs=0.005)
    winners = [tr.cross_validate("incidents ~ .", ships, metric=m).mean.idxmin() for m in (None, "mse")]
    assert winners == ["tree", "tree"]
    few, many = (tr.cross_validate("mpg ~ weight", cars, LINE, k).mean.line for k in (5, 100))
    assert many == pytest.approx(few, rel=0.02)
    twenty = pd.DataFrame({"x": range(1, 21)}).eval("y = 2 * x + x % 3")  # too few to split in a fold
    assert 1 < tr.cross_validate("y ~ x", twenty).mean.tree < 1.2


@pytest.mark.parametrize("order", ["shuffled", "time"])
def test_the_mean_scores_all_the_tested_rows_at_once(cars, order):
    cars = cars.reset_index()
    results = {m: tr.cross_validate("mpg ~ weight", cars, LINE, 7, order=order, metric=m) for m in NUMERIC}
    tested = results["mse"].folds > 0
    y, errors = cars.mpg[tested], (cars.mpg - results["mse"].predicted["line"])[tested]
    mse = np.mean(errors**2)
    assert_allclose(
        [r.mean.line for r in results.values()], [mse / np.var(y), mse, mse**0.5, errors.abs().mean()]
    )
    assert_allclose(results["nmse"].scores.line, (errors**2).groupby(results["mse"].folds).mean() / np.var(y))
    assert_allclose([results["nmse"].baseline, results["rmse"].baseline], [1, np.std(y)])


@pytest.mark.parametrize("target", ["sex", "species"])
def test_log_loss_and_auc_equal_scikit_learns(penguins, target):
    data = penguins.dropna()
    X, y, folds = data[["bill_depth_mm", "body_mass_g"]], data[target].to_numpy(str), np.arange(len(data)) % 5
    for model in (
        make_pipeline(StandardScaler(), LogisticRegression()),
        DecisionTreeClassifier(random_state=0),
    ):
        p = cross_val_predict(model, X, y, cv=PredefinedSplit(folds), method="predict_proba")
        loss, auc = (
            tr.cross_validate(f"{target} ~ bill_depth_mm + body_mass_g", data, {"m": model}, folds, metric=m)
            for m in ("log_loss", "auc")
        )
        assert loss.mean.m == pytest.approx(log_loss(y, p))
        p = p[:, 1] if target == "sex" else p
        assert auc.mean.m == pytest.approx(roc_auc_score(y, p, multi_class="ovr"))
        assert auc.scores.m[2] == pytest.approx(
            roc_auc_score(y[folds == 2], p[folds == 2], multi_class="ovr")
        )
    assert "m gives the true class no chance" in repr(loss)


def test_a_fold_of_one_class_has_no_auc_of_its_own(penguins):
    result = tr.cross_validate("species ~ bill_length_mm", penguins, order="blocks", metric="auc")
    classes = penguins.species.groupby(result.folds).nunique()
    assert list(result.scores.tree.isna()) == list(classes == 1)
    assert 0.5 < result.mean.tree < 1
    assert f"no AUC for {(classes == 1).sum()} folds" in repr(result)


@pytest.mark.parametrize(
    "formula, options, words, remedy",
    [
        ("y ~ x", {"metric": "nmse_by_fold", "folds": "loo"}, 'Use metric="nmse"', {"metric": "nmse"}),
        ("g ~ x", {"metric": "rmse"}, "Choose from 'error', 'log_loss', 'auc'", {"metric": "log_loss"}),
        ("stage ~ x", {"metric": "auc"}, "write factor(stage)", {"formula": "factor(stage) ~ x"}),
        ("early ~ x", {"order": "time", "folds": 2}, 'Use metric="rmse"', {"metric": "rmse"}),
        ("factor(early) ~ x", {"order": "time", "folds": 2, "metric": "auc"}, '"error"', {"metric": "error"}),
        ("g ~ x", {"metric": "auc", "models": {"m": SVC()}}, 'Use metric="error"', {"metric": "error"}),
        ("y ~ x", {"groups": "g", "order": "time"}, "leave out either", {"groups": None}),
        ("y ~ x", {"groups": "g", "folds": 20}, "3 groups cannot fill 20", {"folds": "loo"}),
        ("y ~ x", {"groups": "G"}, "Did you mean 'g'", {"groups": "g"}),
        ("y ~ x", {"groups": "g", "folds": [1, 2] * 20}, "either folds or groups", {"folds": 10}),
        ("y ~ x", {"groups": [None, *"abc" * 13]}, "no label for 1 row", {"groups": ["a", *"abc" * 13]}),
    ],
)
def test_a_refusal_has_a_remedy_that_works(formula, options, words, remedy):
    call = {"formula": formula, "data": RARE.assign(early=RARE.x < 5, stage=1 + (RARE.x < 5))} | options
    with pytest.raises(ValueError, match=re.escape(words)):
        tr.cross_validate(**call)
    assert tr.cross_validate(**call | remedy).mean.notna().all()


# Leaving one out, and few rows


@pytest.mark.parametrize("case", R["left_out"], ids=lambda case: case["formula"])
def test_leave_one_out_equals_cv_glm(case):
    result = tr.cross_validate(case["formula"], frame_from_r(case["data"]), LINE, "loo", metric="mse")
    assert result.mean.line == pytest.approx(case["mse"])


@pytest.mark.parametrize(
    "formula", ["y ~ x * g", "y ~ poly(x, 3)", "y ~ poly(x, 2):g", "y ~ I(x > mean(x))", "y ~ x + I(x == 3)"]
)
def test_one_fit_gives_what_refitting_gives(formula):
    refit = {"line": lambda formula, data: tr.linear_regression(formula, data)}
    quick, slow = (tr.cross_validate(formula, RARE, models, "loo") for models in (LINE, refit))
    assert_allclose(quick.scores, slow.scores, atol=1e-12)
    assert quick.n_unseen == slow.n_unseen


def test_a_tree_can_leave_one_out():
    ours, by_label = (tr.decision_tree("y ~ x", RARE, folds=folds) for folds in ("loo", RARE.x))
    assert ours.cp_table.equals(by_label.cp_table)


def test_leaving_one_out_refuses_a_long_wait(monkeypatch):
    many = pd.DataFrame({"x": range(1500)}).eval("y = x % 7")
    assert len(tr.cross_validate("y ~ x", many, LINE, "loo").scores) == 1500
    with pytest.raises(ValueError, match="Use folds=10"):
        tr.cross_validate("y ~ x", many, folds="loo")
    monkeypatch.setattr(held_out, "perf_counter", itertools.count(step=60).__next__)
    with pytest.raises(ValueError, match=r"about 37 minutes.*folds=40"):
        tr.cross_validate("y ~ x", RARE, folds="loo")
    assert len(tr.cross_validate("y ~ x", RARE, folds=40).scores) == 40


@pytest.mark.parametrize("n", [3, 7, 12])
@pytest.mark.parametrize("order", ["shuffled", "blocks"])
def test_a_few_rows_work_at_the_defaults(n, order):
    result = tr.cross_validate("y ~ x", RARE[:n], order=order)
    assert len(result.scores) == min(n, 10)
    assert result.mean.linear < result.mean.tree


def test_a_fold_with_fewer_rows_than_coefficients_is_explained():
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(12, 11))).add_prefix("v")
    with pytest.raises(ValueError, match=r'not on the 10 rows.*11 coefficients. Use folds="loo"'):
        tr.cross_validate("v0 ~ .", data)
    assert tr.cross_validate("v0 ~ .", data, folds="loo").mean.notna().all()
    with pytest.raises(ValueError, match="11 rows cannot support 11"):
        tr.cross_validate("v0 ~ .", data[:11], folds="loo")


# Groups


@pytest.mark.parametrize("order", ["shuffled", "blocks", "time"])
@pytest.mark.parametrize("seed", range(5))
def test_whole_groups_are_dealt_into_folds_of_like_size(order, seed):
    rng = np.random.default_rng(seed)
    sizes = rng.integers(2, 15, size=rng.integers(6, 40))
    data = pd.DataFrame({"who": np.repeat(rng.permutation(len(sizes)), sizes)})
    data = data.assign(x=rng.normal(size=len(data)), y=rng.normal(size=len(data)))
    folds = tr.cross_validate("y ~ x", data, LINE, 5, seed, order, groups="who").folds
    assert (folds.groupby(data.who).nunique() == 1).all()
    assert folds.nunique() == 5 + (order == "time")
    assert np.ptp(folds.value_counts()) <= sizes.max() * (1 if order == "shuffled" else 2)
    assert order == "shuffled" or folds.is_monotonic_increasing


def test_leaving_one_group_out_and_fewer_groups_than_folds(cars):
    given = tr.cross_validate("mpg ~ weight", cars, folds=cars.origin)
    each = tr.cross_validate("mpg ~ weight", cars, folds="loo", groups=cars.origin.tolist())
    assert_allclose(each.scores.loc[given.scores.index], given.scores)
    assert_allclose(tr.cross_validate("mpg ~ weight", cars, groups="origin").mean, given.mean)


def test_the_dot_does_not_take_in_the_groups():
    data = RARE[["x", "y"]].assign(subject_id=np.arange(40) // 4)
    named = tr.cross_validate("y ~ x", data, groups="subject_id")
    for groups in "subject_id", data.subject_id:
        dotted = tr.cross_validate("y ~ .", data, groups=groups)
        assert dotted.scores.equals(named.scores)
        assert "'subject_id' gives the groups" in repr(dotted)
    assert tr.cross_validate("y ~ x + factor(subject_id)", data, groups="subject_id").n_unseen == 40


# What a training fold can lack


@pytest.mark.parametrize("model", [tr.linear_regression, tr.decision_tree, tr.stepwise, LinearRegression()])
@pytest.mark.parametrize(
    "formula, columns",
    [
        ("y ~ x + g", ["g"]),
        ("y ~ x + factor(code)", ["code"]),
        ("y ~ x + declared", ["declared"]),
        ("y ~ x + g + h", ["g", "h"]),
        ("y ~ x * g", ["g"]),
    ],
)
def test_a_new_category_is_scored_as_an_average_one(model, formula, columns):
    if model is tr.decision_tree:
        formula = formula.replace("*", "+")
    data = RARE.assign(
        y=RARE.y + 30 * (RARE.g == "u"),
        code=RARE.g.map({"u": 1, "v": 2, "w": 3}),
        declared=pd.Categorical(RARE.g, ["never", "w", "v", "u"]),
        h=np.where(RARE.x == 7, "new", np.where(RARE.x % 3, "p", "q")),
    )
    result = tr.cross_validate(formula, data, {"m": model}, RARE.x % 5)
    train = data[RARE.x % 5 != 2]
    fitted = (model if callable(model) else tr.linear_regression)(formula, train)
    as_each = train.assign(**{name: data[name][7] for name in data if name not in columns})
    assert result.predicted["m"][7] == pytest.approx(fitted.predict(as_each).mean())
    assert result.n_unseen == 1
    assert "1 row has a category" in repr(result)
    with pytest.raises(ValueError, match="never saw"):
        tr.linear_regression(formula, train).predict(data)


def test_a_new_category_in_a_models_own_formula_or_with_classes():
    own = {"linear": lambda _, data: tr.linear_regression("y ~ x + g", data)}
    assert tr.cross_validate("y ~ x", RARE, own).mean.linear == tr.cross_validate("y ~ .", RARE).mean.linear
    data = RARE.assign(y=np.where(RARE.g == "u", "yes", "no"))
    result = tr.cross_validate("y ~ g", data, folds="loo", metric="log_loss")
    assert result.scores.tree[7] == pytest.approx(-np.log(19 / 39))


@pytest.mark.parametrize(
    "formula, columns",
    [
        ("y ~ x", {"y": [5] + [0] * 39}),
        ("y ~ x", {"y": ["rare"] + ["usual"] * 39}),
        ("y ~ x + g", {"g": ["rare"] + ["usual"] * 39}),
        ('y ~ x + relevel(factor(g), "w")', {}),
        ('y ~ x + relevel(factor(g), "3")', {"g": [3] + [1, 2, 2] * 13}),
        ("y ~ .", {"g": ["1", "2", "a", "b"] * 9 + ["c", "c", "c", "c"]}),
        ('y ~ I(g == "a")', {"g": ["1", "a", "b", "c"] * 10}),
        ("y ~ .", {"g": [*"abcdefghij", *"k" * 30]}),
        ("y ~ .", {"g": ["1"] * 10 + [*"abc"] * 10}),
    ],
)
def test_what_passes_on_all_the_rows_passes_in_a_fold(formula, columns):
    data = RARE.assign(**columns)
    for folds in 10, [1] * 10 + [2] * 30, [1] * 36 + [2] * 4:
        result = tr.cross_validate(formula, data, {"tree": tr.decision_tree}, folds)
        assert np.isfinite(result.scores.tree).all()


@pytest.mark.parametrize(
    "y, model", [([5] + [0] * 39, tr.linear_regression), ([*"a", *"b" * 39], LogisticRegression())]
)
def test_training_rows_with_one_target_predict_it(y, model):
    result = tr.cross_validate("y ~ x", RARE.assign(y=y), {"m": model})
    assert result.predicted["m"][0] == (1 if result.design.classes else 0)
    assert "For 1 fold, the training rows all have the same target" in repr(result)


# The widget


def table_of(widget, step):
    """The table's rows, each a list of (text, whether it is bold)."""
    (table,) = Screen(widget, step).find("table")
    return [
        [
            (text_of(cell), bool(re.search("chosen|strong", cell.attributes.get("class", ""))))
            for cell in row.children
        ]
        for part in table.children
        for row in part.children
    ]


def test_a_tie_is_no_win(cars):
    widget = tr.CrossValidation(
        "mpg ~ weight", cars, {"ours": tr.linear_regression, "theirs": LinearRegression()}
    )
    assert said(widget, -1).endswith("It is a tie between ours and theirs.")
    assert not any(bold for row in table_of(widget, -1) for _, bold in row)
    assert list(widget.result.wins) == [0, 0]


@pytest.mark.parametrize("metric, word", [("error", "lowest"), ("log_loss", "lowest"), ("auc", "highest")])
def test_the_better_model_wins_by_every_metric(penguins, metric, word):
    models = {
        "root": lambda formula, data: tr.decision_tree(formula, data, cp=1),
        "fitted": LogisticRegression(),
    }
    widget = tr.CrossValidation(
        "sex ~ scale(bill_depth_mm) + scale(body_mass_g)", penguins, models, 5, metric=metric
    )
    assert said(widget, -1).endswith(f"So fitted is {word}, and it wins 5 of the 5 folds.")
    assert [[bold for _, bold in row[1:]] for row in table_of(widget, -1)[1:]] == [[False, True]] * 6


def test_the_widget_steps_through_hundreds_of_rows(cars):
    cars = cars.reset_index()
    widget = tr.CrossValidation("mpg ~ horsepower", cars, LINE, "loo", metric="mse")
    rows = cars.dropna()
    error = (
        rows.mpg.iloc[200]
        - tr.linear_regression("mpg ~ horsepower", rows.drop(rows.index[200])).predict(rows).iloc[200]
    )
    assert widget.n_steps == 394
    assert f"row {rows.index[200]}" in said(widget, 201)
    line, after = table_of(widget, 201)[201:203]
    assert (line[0][0], line[1][0], after[1][0]) == (str(rows.index[200]), f"{error**2:.4f}", "·")
    assert "24.2315" in said(widget, -1)
    assert len(widget._scene) < 60_000


def test_the_widget_counts_new_categories():
    widget = tr.CrossValidation("y ~ .", RARE, folds=RARE.x % 5)
    assert ["average category" in said(widget, step) for step in range(1, 6)] == [
        False,
        False,
        True,
        False,
        False,
    ]
    assert any("1 row has a category" in text for text in shown(widget, -1))


def with_awkward_columns(data):
    rng = np.random.default_rng(5)
    grade = pd.Categorical(rng.choice([*"abcde"], len(data)), [*"abcde"], ordered=True)
    town = rng.choice([*"pqrstuvw"], len(data), p=[0.4, 0.3, 0.1, 0.1, 0.05, 0.03, 0.015, 0.005])
    return data.assign(
        grade=grade, town=town, heavy=data.body_mass_g > 4000, y=data.body_mass_g + 200.0 * grade.codes
    )


@pytest.mark.parametrize(
    ("formula", "options"),
    [
        ("y ~ grade + town + heavy + bill_depth_mm", {}),
        ("y ~ grade + town", {"order": "time", "folds": 5}),
        ("heavy ~ town + bill_depth_mm", {"folds": 4}),
        ("species ~ town + grade + y", {"metric": "log_loss", "folds": 4}),
        ("sex ~ island + y", {"order": "blocks", "folds": 4}),
    ],
)
def test_our_own_models_score_as_they_do_when_each_fold_is_read_afresh(
    penguins, formula, options, monkeypatch
):
    monkeypatch.setattr("teachreg.numerics.members.GROWN_TOGETHER", 1000)  # several batches
    data = with_awkward_columns(penguins.dropna())
    ours = {"tree": tr.decision_tree} | ({} if formula.startswith("s") else LINE)
    wrapped = {name: partial(model) for name, model in ours.items()}
    quick, plain = (tr.cross_validate(formula, data, models, **options) for models in (ours, wrapped))
    for name in ours:
        assert_allclose(quick.held_out.guess[name], plain.held_out.guess[name], rtol=1e-10, atol=1e-10)
