"""The normal equation: XᵀX, and solving for θ."""

import numpy as np
import pandas as pd

import teachreg as tr

from ...language.messages import message
from ..exercise import exercise
from ._draws import Array, Rng, awkward, awkward_matrix, floats, matrix, points, some_cars


def data(rng: Rng) -> pd.DataFrame:
    cars = some_cars(rng, 4, ["weight", "mpg"])
    return pd.DataFrame({"x": (cars.weight / 1000).round(1), "y": cars.mpg})


def _theta(features: Array, y: Array) -> Array:
    return tr.normal_equation("y ~ .", pd.DataFrame(features).add_prefix("x").assign(y=y)).coef.to_numpy()


@exercise(
    right=lambda cars: tr.normal_equation("y ~ x", cars).XtX.iloc[1, 1],
    hints=[
        message("Each entry of XᵀX multiplies two columns of X, row by row, and adds up the products."),
        message("The bottom right entry pairs the x column with itself."),
    ],
    mistakes={
        message("That is the top left entry: the ones times the ones."): len,
        message("That is the top right entry: the ones times x."): lambda cars: cars.x.sum(),
        message("Square each x first, and then add them up."): lambda cars: cars.x.sum() ** 2,
        message("That is an entry of Xᵀy. XᵀX does not use y."): lambda cars: cars.x @ cars.y,
    },
)
def corner(my_cars: pd.DataFrame) -> float:
    return np.sum(my_cars["x"] ** 2)


@exercise(
    inputs=matrix,
    edges=[
        floats([[1, 0], [1, 1], [1, 2]], [1, 2, 6]),
        awkward_matrix(),
        floats(  # three features
            [[1, 0, 1, 2], [1, 1, 0, 0], [1, 2, 3, 1], [1, 3, 1, 4], [1, 4, 5, 0], [1, 6, 2, 2]],
            [1, 2, 6, 4, 9, 5],
        ),
    ],
    right=lambda X, y: _theta(X[:, 1:], y),
    hints=[
        message("Make X.T @ X and X.T @ y first."),
        message("np.linalg.solve(A, b) finds the θ for which A @ θ equals b."),
    ],
    mistakes={
        message("1 / A and A ** -1 are not the inverse of a matrix. Use np.linalg.solve."): lambda X, y: (
            1 / (X.T @ X) @ X.T @ y
        ),
        message("You multiplied by XᵀX. It has to be undone: solve, or use its inverse."): lambda X, y: (
            X.T @ X @ X.T @ y
        ),
        message("That is Xᵀy, the right-hand side. Now solve XᵀX θ = Xᵀy."): lambda X, y: X.T @ y,
    },
)
def best_theta(X: Array, y: Array) -> Array:
    return np.linalg.solve(X.T @ X, X.T @ y)


@exercise(
    inputs=points,
    edges=[
        floats([0, 1, 2, 3], [1, 0, 3, 8]),
        floats([-2, -1, 0, 2, 2], [-5, 0, 1, -2, -4]),  # two rows with the same x
        awkward(),
    ],
    right=lambda x, y: _theta(np.column_stack([x, x**2]), y),
    hints=[
        message("To the normal equation, x² is just another column. X needs three."),
        message(
            "np.column_stack([np.ones(len(x)), x, ...]) puts columns side by side. Then solve as before."
        ),
    ],
    mistakes={
        message(
            "The order is reversed. Put the ones first, then x, then x².",
        ): lambda x, y: np.polyfit(x, y, 2),
        message(
            "The ones belong in the first column, not the last.",
        ): lambda x, y: np.roll(np.polyfit(x, y, 2)[::-1], -1),
    },
)
def best_parabola(x: Array, y: Array) -> Array:
    X = np.column_stack([np.ones(len(x)), x, x**2])
    return np.linalg.solve(X.T @ X, X.T @ y)
