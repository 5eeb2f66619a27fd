"""Ensembles, shrinkage, logistic regression and resampling, against scikit-learn, statsmodels and glmnet."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import teachreg as tr

from .functions import in_r, made_up
from .report import RACE, Table, median_time, race

SAMPLES = 1_000


def ensembles() -> Iterator[list[str]]:
    """Each side's default call, with 100 trees and one core. scikit-learn's default forest is bagging."""
    from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor

    forest, same_mtry = "`RandomForestRegressor`", "`RandomForestRegressor`, with our `mtry`"
    boosted = "`GradientBoostingRegressor`"
    models = {
        forest: RandomForestRegressor(),
        same_mtry: RandomForestRegressor(max_features=1 / 3),
        boosted: GradientBoostingRegressor(),
    }
    peers = {"random_forest": [forest, same_mtry], "bagging": [forest], "boosting": [boosted]}
    for rows in (400, 1_000, 5_000, 10_000):
        data, runs = made_up(rows, 9, rows), 5 if rows <= 1_000 else 1
        X = data.iloc[:, :-1]
        theirs = {peer: median_time(partial(model.fit, X, data.y), runs) for peer, model in models.items()}
        for name, rivals in peers.items():
            ours = median_time(partial(getattr(tr, name), "y ~ .", data), runs)
            yield from (race(f"`{name}`, {rows:,} × 9", ours, peer, theirs[peer], 2) for peer in rivals)


def linear_models(rows: int, columns: int, folder: Path) -> Iterator[list[str]]:
    import statsmodels.formula.api as smf
    from sklearn.linear_model import LassoCV, RidgeCV

    data, size = made_up(rows, columns, rows + 1), f"{rows:,} × {columns}"
    X = data.iloc[:, :-1]
    for name, peer, alpha in [("lasso", LassoCV(cv=10), 1), ("ridge", RidgeCV(cv=10), 0)]:
        what = f"`{name}`, 10 folds, {size}"
        ours = median_time(lambda name=name: getattr(tr, name)("y ~ .", data).coef)
        yield race(what, ours, f"`{type(peer).__name__}`", median_time(partial(peer.fit, X, data.y)), 2)
        if rows == 5_000 and (theirs := in_r("glmnet", f"cv.glmnet(X, d$y, alpha = {alpha})", data, folder)):
            yield race(what, ours, "`cv.glmnet`", theirs, 2)

    classes, formula = data.assign(y=(data.y > 0).astype(int)), "y ~ " + " + ".join(X)
    ours = median_time(lambda: tr.logistic_regression(formula, classes).coef)
    theirs = median_time(lambda: smf.logit(formula, classes).fit(disp=False))
    yield race(f"`logistic_regression`, {size}", ours, "statsmodels", theirs, 2)


def resampling(data: pd.DataFrame) -> Iterator[list[str]]:
    from sklearn.linear_model import LinearRegression

    X, y, size = data.iloc[:, :-1].to_numpy(), data.y.to_numpy(), f"{len(data):,} × {data.shape[1] - 1}"
    rows, rng = np.arange(len(y)), np.random.default_rng(0)

    def each_left_out() -> object:
        return [LinearRegression().fit(X[rows != k], y[rows != k]).predict(X[[k]]) for k in rows]

    def each_resample() -> object:
        samples = (rng.choice(rows, len(rows)) for _ in range(SAMPLES))
        return [LinearRegression().fit(X[drawn], y[drawn]).coef_ for drawn in samples]

    ours = median_time(lambda: tr.cross_validate("y ~ .", data, {"line": tr.linear_regression}, "loo").mean)
    yield race(f"leave-one-out, {size}", ours, "a scikit-learn loop", median_time(each_left_out, 1), 20)
    ours = median_time(lambda: tr.bootstrap("y ~ .", data, SAMPLES).std_error)
    yield race(
        f"`bootstrap`, {SAMPLES:,} fits, {size}",
        ours,
        "a scikit-learn loop",
        median_time(each_resample, 1),
        20,
    )


def races(folder: Path) -> Iterator[list[str]]:
    yield from ensembles()
    for rows, columns in [(400, 9), (5_000, 20), (50_000, 50)]:
        yield from linear_models(rows, columns, folder)
    for rows in (400, 5_000):
        yield from resampling(made_up(rows, 9, rows + 2))


def tables() -> Iterator[Table]:
    with tempfile.TemporaryDirectory() as folder:
        yield RACE, races(Path(folder))
