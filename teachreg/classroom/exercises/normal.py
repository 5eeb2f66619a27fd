"""The normal equation: XᵀX, and solving for θ."""

import numpy as np
import pandas as pd

import teachreg as tr

from ...language.messages import message
from ..choice import multiple_choice, single_choice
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


year_beside_weight = single_choice(
    "year_beside_weight",
    right="a",
    replies={
        "b": message(
            "The first model makes that comparison, and finds 1.22. It includes the fact that newer "
            "cars are lighter."
        ),
        "c": message(
            "Both slopes are correct. They answer different questions, because the models have "
            "different columns."
        ),
        "d": message("A slope is in mpg for each year. It is not a share of anything, as R² is."),
    },
    why=message(
        "Each slope holds the other features fixed. The first slope is larger because newer cars are "
        "also lighter."
    ),
    hints=[
        message("In the second model, compare the predictions for two cars that differ only in their year.")
    ],
)

parabola_reading = single_choice(
    "parabola_reading",
    right="d",
    replies={
        "a": message(
            "Horsepower cannot change while its square stays fixed, so the two coefficients act "
            "together. The curve has no single slope."
        ),
        "b": message(
            "That coefficient multiplies very large numbers. At 200 horsepower, the square adds about "
            "50 mpg to the prediction."
        ),
        "c": message(
            "The parabola says so, but no car here has more than 230 horsepower. A parabola must turn "
            "upwards, whatever real cars do."
        ),
    },
    why=message("The curve is steepest on the left, so its slope depends on the horsepower."),
    hints=[message("Compare the fall from 50 to 100 horsepower with the fall from 150 to 200.")],
)

vif_reading = multiple_choice(
    "vif_reading",
    right="ac",
    replies={
        "b": message(
            "A high VIF makes single slopes unstable. Their errors mostly cancel, so the predictions "
            "can still be good."
        ),
        "d": message(
            "A VIF does not use the target at all. Near 1, it says that the other features tell us "
            "little about year."
        ),
    },
    why=message("Weight and displacement move together, so each makes the other's slope less certain."),
    hints=[message("A VIF compares the features with each other. Does mpg appear in its formula?")],
)

solvable_models = multiple_choice(
    "solvable_models",
    right="ad",
    replies={
        "b": message(
            "The column x + 5 is made from the other two: x, plus 5 times the ones. So XᵀX has no "
            "inverse, and many θs fit equally well."
        ),
        "c": message(
            "Here θ₁ is a power. It does not multiply a column that you can work out first, so the "
            "model is not Xθ."
        ),
    },
    why=message(
        "A column may be any curve in x. Each θ must multiply a column, and no column may be a sum of "
        "multiples of the others."
    ),
    hints=[message("Try to write down the columns of X for each model. Is each one new?")],
)
