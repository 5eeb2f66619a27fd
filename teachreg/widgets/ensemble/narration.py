"""What Ensemble says at each step."""

import math

import numpy as np

from ...language.numbers import num
from ...language.width import brief
from ...models.ensembles import Trees
from .panels import ERRORS

OVERFITTED = 0.99  # boosting's lowest error is worth a mention when it is below this share of the last


def sentences(result: Trees, alone: Trees) -> list[str]:
    target, errors = brief(result.design.target.name), result.errors
    said = [_first_tree(alone), *(_another_tree(target, gap) for gap in alone.disagreements())]
    column = next(name for name in ("oob_rmse", "test_rmse", "train_rmse") if name in errors)
    name, error = f"{ERRORS[column][0]} RMSE", errors[column].tolist()
    trees = [
        f"{_growth(result, number)}; {_effect(name, before, now)}."
        for number, (before, now) in enumerate(zip([math.nan, *error], error, strict=False), 1)
    ]
    if result.rate is None:
        trees[0] = f"Now the ensemble. {trees[0]}"
    else:
        trees[0] = f"Now boosting, which starts from the mean. {trees[0]}"
    if len(error) > 1 and not np.isnan(error).any():
        trees[-1] = _closing(result, name, error)
    return said + trees


def _first_tree(alone: Trees) -> str:
    grown = f"First, one tree alone, grown on {alone.train.n:,} rows drawn with replacement"
    if unseen := int((alone.members[0].drawn == 0).sum()):
        return f"{grown}: some come twice or more, and {unseen:,} never."
    return f"{grown}: this time, each happens to come once."


def _another_tree(target: str, gap: float) -> str:
    if gap == 0:
        return f"Another sample of the same data grows a tree that predicts the same {target} for every row."
    return (
        "Another sample of the same data grows a different tree: "
        f"its {target} is typically {num(gap, 3)} away from the last tree's."
    )


def _growth(result: Trees, number: int) -> str:
    features = len(result.design.features)
    if result.rate is not None:
        return f"Tree {number} is fitted to the residuals so far, and {num(result.rate)} of it is added"
    if result.mtry and result.mtry < features:
        return (
            f"Tree {number} grows on its own sample, offered {result.mtry} of the {features} features at "
            "each split, and joins the average"
        )
    return f"Tree {number} grows on its own sample and joins the average"


def _effect(name: str, before: float, now: float) -> str:
    if math.isnan(now):
        return "no row is out of bag yet"
    if math.isnan(before) or num(now) == num(before):
        return f"the {name} is {num(now)}"
    if now < before:
        return f"the {name} falls from {num(before)} to {num(now)}"
    return f"the {name} rises from {num(before)} to {num(now)}"


def _closing(result: Trees, name: str, error: list[float]) -> str:
    ending = f"Tree {len(error)} is the last, and the {name} ends at {num(error[-1])}"
    lowest = int(np.argmin(error))
    if result.rate is not None and error[lowest] < OVERFITTED * error[-1]:
        return f"{ending}; it was lowest, {num(error[lowest])}, at tree {lowest + 1}."
    return f"{ending}; with one tree it was {num(error[0])}."
