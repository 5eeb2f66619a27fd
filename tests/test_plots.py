"""The matplotlib plots show the model's numbers, and keep any label as text."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text
from numpy.testing import assert_allclose

import teachreg as tr
from teachreg.language.messages import speaking

from .test_language import Pseudo, plain_words


def drawn(result, k, size=7):
    figure = Figure((size, size), layout="constrained")
    axes = result.plot(figure.subplots(k, k, squeeze=False))
    assert axes[0, 0].figure is figure
    figure.draw_without_rendering()
    return axes


def texts(axes):
    return [text.get_text() for ax in np.ravel(axes) for text in ax.texts]


def test_diagnostics_plot_residuals_and_name_the_odd_rows(cars):
    model = tr.linear_regression("mpg ~ horsepower + weight", cars)
    axes = drawn(model, 2)
    assert_allclose(axes[0, 0].collections[0].get_offsets(), np.column_stack([model.fitted, model.residuals]))
    leverage, standardised = axes[1, 1].collections[0].get_offsets().T
    assert_allclose(leverage, model.leverage)
    assert_allclose(standardised, model.residuals / model.summary().sigma / np.sqrt(1 - leverage))
    assert model.residuals.abs().idxmax() in texts(axes[0, 0])


def test_a_row_with_leverage_one_is_left_out_and_counted(cars):
    model = tr.linear_regression("mpg ~ weight + first", cars.assign(first=np.arange(len(cars)) == 0))
    assert "1 row with leverage 1 left out" in texts(drawn(model, 2))


def test_big_data_is_thinned_and_says_so():
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(9_000, 2)), columns=["x", "y"])
    for result in (tr.linear_regression("y ~ x", data), tr.correlations(data)):
        axes = drawn(result, 2)
        assert len(axes[1, 0].collections[0].get_offsets()) == 2_000
        assert any("2,000 of 9,000 rows drawn" in text for text in texts(axes))


def test_names_stay_text_and_fit_their_panels(cars):
    names = [r"$\oops{$", "平均每月可支配收入" * 4, "a very long name " * 6]
    data = cars[["mpg", "weight", "year"]].set_axis(names, axis=1)
    axes = drawn(tr.correlations(data), 3, 5.7)
    assert texts(axes[0, :2]) == [names[0], "−0.83"]
    for ax in axes.diagonal():
        assert ax.texts[0].get_window_extent().width <= ax.bbox.width
    assert names[0] in drawn(tr.linear_regression(f"`{names[0]}` ~ .", data), 2)[0, 0].get_xlabel()


@pytest.mark.parametrize("gap", [".", "_", " "])
def test_a_long_name_breaks_between_its_words(gap):
    names = [gap.join(words) for words in [("Solar", "Radiation"), ("Ozone", "concentrate"), ("a", "b")]]
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 12))).add_prefix("v")
    data.columns = [*names, "Photosynthetically", *data.columns[4:]]
    diagonal = drawn(tr.correlations(data), 12, 11).diagonal()
    end = gap.strip()
    assert texts(diagonal[:3]) == [f"Solar{end}\nRadiation", f"Ozone{end}\nconcentrate", f"a{gap}b"]
    assert texts(diagonal[3])[0].replace("\n", "") == "Photosynthetically"
    assert all(ax.texts[0].get_window_extent().width <= ax.bbox.width for ax in diagonal)


def test_the_normal_quantiles_and_their_line_are_those_of_r():
    model = tr.linear_regression("y ~ x", pd.DataFrame({"x": [1, 2, 3, 4, 5], "y": [1, 3, 2, 9, 4]}))
    ax = drawn(model, 2)[0, 1]
    normal, z = ax.collections[0].get_offsets().T
    assert_allclose(normal[z.argsort()], [-1.179761, -0.4972006, 0, 0.4972006, 1.179761], atol=1e-6)
    (line,) = ax.lines
    ends = (line.get_transform() - ax.transData).transform(line.get_xydata())
    at_quartiles = np.polyval(np.polyfit(*ends.T, 1), [-0.6744898, 0.6744898])
    assert_allclose(at_quartiles, np.sort(z)[[1, 3]], atol=1e-6)


def test_the_local_mean_follows_a_bend():
    x = np.linspace(-1, 1, 2_000)
    model = tr.linear_regression("y ~ x", pd.DataFrame({"x": x, "y": x + x**2}))
    fitted, mean = drawn(model, 2)[0, 0].lines[0].get_data()
    inside = np.abs(fitted - 1 / 3) < 0.6
    assert_allclose(mean[inside], (fitted[inside] - 1 / 3) ** 2 - 1 / 3, atol=0.02)


def test_plots_in_another_language_show_no_english(cars):
    data = cars[["mpg", "weight"]].set_axis(["y", "x"], axis=1).assign(g=np.arange(len(cars)) == 0, c=1)
    data = data.set_axis(pd.RangeIndex(len(data), name="line"))
    with speaking(Pseudo()):
        for result, k in [
            (tr.linear_regression("y ~ x + g", data), 2),
            (tr.correlations(data[["y", "x", "c"]]), 2),
        ]:
            words = "\n".join(text.get_text() for text in drawn(result, k)[0, 0].figure.findobj(Text))
            assert "é" in words and plain_words(words) == []


def test_a_wide_pairs_plot_keeps_the_columns_closest_to_the_first():
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 20))).add_prefix("v")
    data["v19"] += data.v0
    shown = texts(drawn(tr.correlations(data), 12).diagonal())
    assert (shown[0], shown[-1]) == ("v0", "v19")
    assert "Of 20 columns, these 11 correlate most with v0" in shown


def test_a_pairs_plot_of_one_number_says_what_it_skipped(penguins):
    shown = texts(drawn(tr.correlations(penguins[["body_mass_g", "species", "island"]]), 1))
    assert shown[0] == "body_mass_g"
    assert "species and island" in shown[1].replace("\n", " ")


def test_dates_and_lines_are_shown_as_such():
    data = pd.DataFrame({"y": np.arange(30) % 7, "day": pd.date_range("2025-12-01", periods=30)})
    ticks = drawn(tr.correlations(data), 2)[1, 0].get_yticklabels()
    assert [tick.get_text() for tick in ticks] == ["2025-12-01", "2025-12-30"]
    data = data.assign(y=data.y.mask(data.index == 9, 99)).set_axis(pd.RangeIndex(2, 32, name="line"))
    assert "line 11" in texts(drawn(tr.linear_regression("y ~ day", data), 2)[0, 0])


def test_plots_refuse_what_they_cannot_draw(cars):
    with pytest.raises(ValueError, match="needs 4 Axes"):
        tr.linear_regression("mpg ~ weight", cars).plot(Figure().subplots())
    with pytest.raises(ValueError, match="fit is exact"):
        tr.linear_regression("y ~ weight", cars.assign(y=cars.weight / 7)).plot()
