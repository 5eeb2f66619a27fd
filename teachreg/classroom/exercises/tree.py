"""Growing a tree: reading one, the deviance, and the best split."""

from collections.abc import Callable

import numpy as np
import pandas as pd

import teachreg as tr

from ...algorithms import scores
from ...language.messages import message
from ..choice import multiple_choice
from ..exercise import exercise
from ._draws import Array, Rng, awkward, floats, points, some_cars


def data(rng: Rng) -> pd.DataFrame:
    return some_cars(rng, 120, ["mpg", "weight", "year"])


def _prediction(cars: pd.DataFrame, maxdepth: int = 30) -> float:
    car = pd.DataFrame({"weight": [2300], "year": [1980]})
    return tr.decision_tree("mpg ~ weight + year", cars, maxdepth=maxdepth).predict(car).iloc[0]


def _deviance(y: Array) -> float:
    return len(y) * scores.mse(y, y.mean())


def _midpoints(values: Array) -> Array:
    return (values[1:] + values[:-1]) / 2


def _lowest(x: Array, y: Array, cuts: Array, score: Callable[[Array], float] = _deviance) -> float:
    return min(cuts, key=lambda cut: score(y[x < cut]) + score(y[x >= cut]))


def _cuts(x: Array) -> Array:
    return _midpoints(np.unique(x))


def _threshold(x: Array, y: Array) -> float:
    return _lowest(x, y, _cuts(x))


def _unrounded(rng: Rng) -> tuple[Array, Array]:
    """Points on both sides of 0, whose y has enough digits that two cuts do not tie."""
    x, y = points(rng, 9)
    return (x - 3).round(1), (y - 25 + rng.random(9)).round(4)


@exercise(
    right=_prediction,
    hints=[
        message('Show your tree with tr.decision_tree("mpg ~ weight + year", my_cars), and start at node 1.'),
        message(
            "Go to the child whose rule the car meets, until you reach a *. "
            "The last number there is the mean."
        ),
    ],
    mistakes={
        message(
            "That is the root's mean. Follow the rules down to a leaf.",
        ): lambda cars: _prediction(cars, 0),
        message("You stopped after one question. Go on until a line that ends in *."): lambda cars: (
            _prediction(cars, 1)
        ),
    },
)
def tree_prediction(my_cars: pd.DataFrame) -> float:
    my_tree = tr.decision_tree("mpg ~ weight + year", my_cars)
    return my_tree.predict(pd.DataFrame({"weight": [2300], "year": [1980]})).iloc[0]


@exercise(
    inputs=lambda rng: points(rng)[1:],
    edges=[
        floats([1, 2, 6]),
        floats([4, 4, 4]),  # a pure node
        awkward()[1:],
        floats([1000, 5000, 2000, 2000]),
    ],
    right=_deviance,
    hints=[
        message("A node predicts y.mean() for all its rows."),
        message("Square each row's distance from that mean, and add up."),
    ],
    mistakes={
        message("That is the variance. Deviance is the sum, so that a large node counts for more."): np.var,
        message(
            "Square the distances, rather than taking their absolute values.",
        ): lambda y: np.abs(y - y.mean()).sum(),
        message("Take the mean away from y before squaring."): lambda y: y @ y,
        message(
            "Your answer is always 0. Square each distance before adding them up, or they cancel."
        ): lambda y: 0,
    },
)
def deviance(y: Array) -> float:
    return np.sum((y - y.mean()) ** 2)


@exercise(
    inputs=_unrounded,
    edges=[  # each has one best cut
        floats([1, 2, 4], [9, 1, 2]),  # the first cut
        floats([1, 2, 4], [1, 2, 9]),  # the last
        floats([4, 1, 2], [9, 1, 2]),
        floats([-3, 0, -2, 1], [-5, 2, -5, 2]),  # a threshold below 0, which leaves no deviance
        floats([0.001, 0.002, 0.003, 0.004], [0.001, 0.002, 0.004, 0.0045]),
        floats([1, 2, 3, 4, 5], [0, 0, 0, 10, 22]),  # every one of the equal targets counts
        floats([1, 2, 3, 4, 5], [22, 10, 0, 0, 0]),
        floats([1, 2, 3, 4], [1000, 5000, 40000, 60000]),
        floats([3, 1, 4, 3, 2, 5], [3, 1, 7, 7, 4, 7]),  # no cut can part the two rows with x = 3
    ],
    right=_threshold,
    hints=[
        message(
            "With values = np.unique(x), which is sorted, the candidates are (values[:-1] + values[1:]) / 2."
        ),
        message("For a candidate cut, the two sides are y[x < cut] and y[x >= cut]. Add up their deviances."),
        message("Keep the totals in a list. np.argmin(totals) is the position of the lowest."),
    ],
    mistakes={
        message(
            "That is the last x on the left. The threshold lies midway to the next one.",
        ): lambda x, y: x[x < _threshold(x, y)].max(),
        message(
            "That is the first x on the right. The threshold lies midway to the one before."
        ): lambda x, y: x[x > _threshold(x, y)].min(),
        message(
            "You added the sides' variances, which forgets their sizes. Add their deviances."
        ): lambda x, y: _lowest(x, y, _cuts(x), np.var),
        message(
            "Sort x before you take the midpoints of neighbours.",
        ): lambda x, y: _lowest(x, y, _midpoints(x)),
        message(
            "That is the worst cut. Look for the lowest total deviance.",
        ): lambda x, y: _lowest(x, y, _cuts(x), lambda side: -len(side) * side.var()),
        message(
            "The last cut is never tried. A side may have a single row.",
        ): lambda x, y: _lowest(x, y, _cuts(x)[:-1]),
        message(
            "The first cut is never tried. A side may have a single row.",
        ): lambda x, y: _lowest(x, y, _cuts(x)[1:]),
        message("That is the lowest deviance. Return the threshold that gives it."): lambda x, y: (
            _deviance(y[x < _threshold(x, y)]) + _deviance(y[x > _threshold(x, y)])
        ),
    },
)
def best_threshold(x: Array, y: Array) -> float:
    values = np.unique(x)
    cuts = (values[:-1] + values[1:]) / 2
    totals = []
    for cut in cuts:
        sides = y[x < cut], y[x >= cut]
        totals.append(sum(np.sum((side - side.mean()) ** 2) for side in sides))
    return cuts[np.argmin(totals)]


@exercise(
    hints=[
        message("Node 1 has the children 2 and 3. Which of their rules does the car meet?"),
        message("Each rule is on the line of the node that it leads to. Go on until a line that ends in *."),
    ],
    mistakes={
        message("Check the last question. Is 1979 below 1979.5, or above it?"): lambda: [1, 3, 6, 13],
        message("Check the second question. Node 7 is for cars with less than 70.5 horsepower."): lambda: [
            1,
            3,
            7,
            15,
        ],
        message("Check the first question. Node 2 is for cars with at least 93.5 horsepower."): lambda: [
            1,
            2,
            5,
            11,
        ],
    },
)
def path_of_car() -> list[int]:
    return [1, 3, 6, 12]


tree_reading = multiple_choice(
    "tree_reading",
    right="cd",
    replies={
        "a": message(
            "Year lost to another feature at these three splits, and that is all. A deeper tree on "
            "these cars does use it."
        ),
        "b": message("Both cars reach the same leaf, and a leaf predicts one number for all its cars."),
    },
    why=message(
        "Weight matters on only one branch, which is an interaction. And every prediction is the mean "
        "of one of the four leaves."
    ),
    hints=[
        message(
            "Follow a car with a very large engine down the tree, and then a very light car with a tiny "
            "engine."
        )
    ],
)

tree_or_line = multiple_choice(
    "tree_or_line",
    right="bd",
    replies={
        "a": message(
            "These points follow a straight line. A tree can only copy it with steps, so it has nothing "
            "to gain."
        ),
        "c": message(
            "Here x says nothing about y. A split could only learn noise, and a flat line is as good as "
            "any model."
        ),
    },
    why=message("A tree wins where the pattern is far from straight, such as a jump or a strong bend."),
    hints=[
        message(
            "Imagine the best straight line in each picture. Where does it leave a pattern that steps "
            "could follow?"
        )
    ],
)
