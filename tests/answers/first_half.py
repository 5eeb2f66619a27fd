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


def values(rng, *shape):
    """Numbers of any sign and of many sizes."""
    return rng.normal(rng.choice([0, 3]), 1, shape) * 10 ** rng.uniform(-1.5, 3)


def repeating(rng, n):
    """Values of x, at least three of them different."""
    return rng.permutation([-1, 0, 2, *rng.integers(-6, 7, n - 3)]) * rng.choice([0.125, 1, 3])


def with_a_twin(rng, *arrays):
    """Half of the time, the first row comes twice."""
    twins = rng.integers(2)
    return [np.concatenate([array, array[:twins]]) for array in arrays]


def predicted(rng, n):
    y = values(rng, n)
    return with_a_twin(rng, y, y + rng.choice([0, 0.1, 1, 5]) * rng.normal(0, y.std(), n))


def step(rng, n):
    return *with_a_twin(rng, values(rng, n), values(rng, n)), *values(rng, 2), 10 ** rng.uniform(-3, 0.5)


def problem(rng, n):
    X = np.column_stack([np.ones(n), values(rng, n, rng.integers(1, 7))])
    return *with_a_twin(rng, X, values(rng, n)), values(rng, X.shape[1])


def sums(rng, n):
    sst = 10 ** rng.uniform(-2, 4)
    return sst * rng.random(), sst, n, int(rng.integers(n - 1))


def cp_table(rng, n):
    """Fractions of a power of 2, so that an error can be exactly on the limit."""
    splits = np.cumsum([0, *rng.integers(1, 4, n - 1)])
    whole = rng.choice([32, 64, 1024])
    return splits, rng.choice(np.arange(1, 96), n, replace=False) / whole, rng.integers(1, 16, n) / whole


def cuts(rng, n):
    return with_a_twin(rng, *np.array([repeating(rng, n), values(rng, n)]) / rng.choice([1, 1024]))


def folded(rng, n):
    fold = rng.permutation(np.arange(n + 9) % rng.integers(2, 7)) + rng.integers(2)
    return with_a_twin(rng, values(rng, n + 9), values(rng, n + 9), fold)


WILD = {
    "rmse": predicted,
    "r_squared": predicted,
    "one_step": step,
    "cost": problem,
    "gradient": problem,
    "best_theta": lambda rng, n: problem(rng, n + 8)[:2],
    "best_parabola": lambda rng, n: with_a_twin(rng, repeating(rng, n), values(rng, n)),
    "adjusted_r2": sums,
    "bic": sums,
    "deviance": lambda rng, n: (repeating(rng, n) * values(rng),),
    "best_threshold": cuts,
    "chosen_splits": cp_table,
    "gini": lambda rng, n: (rng.permutation([1, *rng.integers(0, 9, n - 2) ** 3]),),
    "nmse": lambda rng, n: (values(rng, n + 3), *predicted(rng, n)),
    "cross_validated": folded,
    "share_left_out": lambda rng, n: (rng.integers(n, size=n),),
    "out_of_bag": lambda rng, n: (repeating(rng, n) / 7, rng.permutation([0, *rng.poisson(1, n - 1)])),
}
