"""plot_curve draws what the model predicts, and says where the other columns stand."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import teachreg as tr

from .samples.frames import CASES, data, with_gaps

lm = tr.linear_regression
MODELS = {
    "linear_regression": {},
    "gradient_descent": {},
    "normal_equation": {},
    "stepwise": {},
    "decision_tree": {},
    "random_forest": {"trees": 3},
    "boosting": {"trees": 3},
    "ridge": {"penalty": 1},
    "lasso": {"penalty": 0.1},
}


def plot(fitted, *args, **options):
    ax = tr.plot_curve(fitted, *args, **options, ax=Figure().subplots())
    return ax, " ".join(ax.texts[0].get_text().split())


@pytest.mark.parametrize("name", MODELS)
def test_each_group_gets_the_models_own_predictions_over_its_own_rows(cars, name):
    fitted = getattr(tr, name)("log(mpg) ~ year + ns(weight, 3) + origin", cars, **MODELS[name])
    ax, note = plot(fitted, by="origin")
    assert (ax.get_xlabel(), ax.get_ylabel(), note) == ("weight", "log(mpg)", "Drawn for year = 1976.")
    for (origin, rows), line, dots in zip(cars.groupby("origin"), ax.lines, ax.collections, strict=True):
        x, y = line.get_data()
        assert (x[0], x[-1]) == (rows.weight.min(), rows.weight.max())
        asked = pd.DataFrame({"weight": x, "year": cars.year.median(), "origin": origin})
        assert y == pytest.approx(fitted.predict(asked).to_numpy())
        assert np.asarray(dots.get_offsets()) == pytest.approx(
            np.column_stack([rows.weight, np.log(rows.mpg)])
        )


@pytest.mark.parametrize("target", ["sex", "I(sex == 'male')"])
def test_two_classes_show_the_probability_of_the_second(penguins, target):
    fitted = tr.logistic_regression(f"{target} ~ body_mass_g + species", penguins)
    ax, note = plot(fitted, at={"species": "Gentoo"})
    x, y = ax.lines[0].get_data()
    intercept, slope, _, gentoo = fitted.coef
    assert y == pytest.approx(1 / (1 + np.exp(-(intercept + gentoo + slope * x))))
    assert note == "Drawn for species = Gentoo." and ax.get_ylabel().startswith("Probability")
    assert ax.collections[0].get_offsets()[:, 1].sum() == (penguins.sex == "male").sum()


@pytest.mark.parametrize("model", [tr.decision_tree, partial(tr.random_forest, trees=3)])
def test_several_classes_add_up_to_one_and_rows_with_gaps_are_counted(model):
    rows = with_gaps().dropna(subset="species").dropna(subset=["bill_length_mm", "island"], how="all")
    ax, note = plot(model("species ~ bill_length_mm + island", rows))
    assert sum(line.get_ydata() for line in ax.lines) == pytest.approx(1)
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["Adelie", "Chinstrap", "Gentoo"]
    assert note.endswith(f"missing value: {rows.bill_length_mm.isna().sum()}.")


def test_categories_get_a_level_line_each(cars):
    ax, _ = plot(lm("mpg ~ factor(cylinders)", cars))
    assert [tick.get_text() for tick in ax.get_xticklabels()] == list("34568")
    assert ax.lines[0].get_ydata()[::3] == pytest.approx(cars.groupby("cylinders").mpg.mean().to_numpy())


def test_a_number_with_many_values_gets_three_curves(cars):
    ax, note = plot(lm("mpg ~ weight * year", cars), "weight", "year")
    years = cars.year.quantile([0.1, 0.5, 0.9], "lower")
    assert [text.get_text() for text in ax.get_legend().get_texts()] == [f"year = {year}" for year in years]
    assert sum(len(dots.get_offsets()) for dots in ax.collections) == len(cars) and "nearest" in note


def test_dates_run_along_the_axis_or_are_held(cars):
    rows = cars.assign(day=pd.date_range("2020-01-01", periods=len(cars)))
    fitted = lm("mpg ~ day + weight", rows)
    assert plot(fitted, "weight")[1] == "Drawn for day = 2020-07-17."
    ends = fitted.predict(rows.iloc[[0, -1]].assign(weight=3000))
    assert plot(fitted, "day", at={"weight": 3000})[0].lines[0].get_ydata()[[0, -1]] == pytest.approx(ends)


@pytest.mark.filterwarnings("ignore:Glyph")
@pytest.mark.parametrize("case", CASES)
def test_awkward_names_and_scales_are_drawn(case):
    frame, target, _ = data()[case]
    fitted = lm(f"{target} ~ .", frame)
    ax, note = plot(fitted, by="城市" if case == "names" else None)
    ax.figure.draw_without_rendering()
    assert note.startswith("29 other columns" if case == "wide" else "Drawn for")
    assert all(np.isfinite(line.get_ydata()).all() for line in ax.lines)
