"""The matplotlib plots show the model's numbers, and keep any label as text."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose

import teachreg as tr


def drawn(result, k, size=7):
    figure = Figure((size, size), layout="constrained")
    axes = result.plot(figure.subplots(k, k))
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
    assert "1 with leverage 1 left out" in texts(drawn(model, 2))


def test_big_data_is_thinned_and_says_so():
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(9_000, 2)), columns=["x", "y"])
    for result in (tr.linear_regression("y ~ x", data), tr.correlations(data)):
        axes = drawn(result, 2)
        assert len(axes[1, 0].collections[0].get_offsets()) == 2_000
        assert any("2,000 of 9,000 rows drawn" in text for text in texts(axes))


@pytest.mark.filterwarnings("ignore:Glyph")  # a machine may have no Chinese font
def test_names_stay_text_and_fit_their_panels(cars):
    names = [r"$\oops{$", "平均每月可支配收入" * 4, "a very long name " * 6]
    data = cars[["mpg", "weight", "year"]].set_axis(names, axis=1)
    axes = drawn(tr.correlations(data), 3, 5.7)
    assert texts(axes[0, :2]) == [names[0], "−0.83"]
    for ax in axes.diagonal():
        assert ax.texts[0].get_window_extent().width <= ax.bbox.width
    assert names[0] in drawn(tr.linear_regression(f"`{names[0]}` ~ .", data), 2)[0, 0].get_xlabel()


def test_plots_refuse_what_they_cannot_draw(cars):
    with pytest.raises(ValueError, match="limit of 12"):
        tr.correlations(pd.DataFrame(np.eye(13))).plot()
    with pytest.raises(ValueError, match="needs 4 Axes"):
        tr.linear_regression("mpg ~ weight", cars).plot(Figure().subplots())
    with pytest.raises(ValueError, match="fit is exact"):
        tr.linear_regression("y ~ weight", cars.assign(y=cars.weight / 7)).plot()
