"""Lessons 0 to 8."""

import re

import numpy as np

import teachreg as tr


def from_the_printed_line(cars):
    text = repr(tr.linear_regression("mpg ~ weight", cars))
    intercept, slope = (float(line.split()[-1]) for line in text.splitlines()[-2:])
    return cars.mpg.iloc[0] - intercept - slope * cars.weight.iloc[0]


def from_the_printed_tree(cars):
    text = repr(tr.decision_tree("mpg ~ weight + year", cars))
    lines, node = {int(k): line for k, line in re.findall(r"(\d+)\) (.*)", text)}, 1
    while not lines[node].endswith("*"):
        rule = re.match(r"\w+[<>=]+ ?[\d.]+", lines[2 * node])[0]
        node = 2 * node if eval(rule, {"weight": 2300, "year": 1980}) else 2 * node + 1
    return float(lines[node].split()[-2])


def from_the_printed_deviances(cars):
    lines = repr(tr.decision_tree("mpg ~ weight", cars, maxdepth=1)).replace("*", "").splitlines()
    root, left, right = (float(line.split()[-2]) for line in lines[-3:])
    return (root - left - right) / root


def from_polyfit(cars):
    train, test = cars[cars.fold != 1], cars[cars.fold == 1]
    predicted = np.polyval(np.polyfit(train.weight, train.mpg, 1), test.weight)
    return np.mean((test.mpg - predicted) ** 2) / np.var(test.mpg)


OTHER_WAYS = {
    "mean_mpg": lambda cars: sum(cars.mpg) / 4,
    "first_residual": from_the_printed_line,
    "new_theta1": lambda cars: 0.1 * sum(cars.x * cars.y) / 4,
    "corner": lambda cars: cars.x @ cars.x,
    "best_of_round": lambda cars: max(
        tr.linear_regression(f"mpg ~ . - {feature}", cars).adj_r2 for feature in cars.columns[1:]
    ),
    "tree_prediction": from_the_printed_tree,
    "worth": from_the_printed_deviances,
    "fold_score": from_polyfit,
    "boosted": lambda cars: tr.boosting("mpg ~ weight", cars, 1, rate=0.1, maxdepth=1).predict(cars).iloc[0],
}
