"""The functions and the saved page against scikit-learn, mlxtend, matplotlib and, if it is installed, R."""

import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import teachreg as tr

from . import peers
from .report import RACE, Table, median_time, race


def made_up(rows: int, columns: int, seed: int) -> pd.DataFrame:
    """A few features matter, in a line, a wave and an interaction; the rest are noise."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, columns))
    frame = pd.DataFrame(X, columns=[f"x{j}" for j in range(columns)], copy=False)
    frame["y"] = X[:, 0] + np.sin(2 * X[:, 1]) + X[:, 2] * X[:, 3] + X[:, 4] / 2 + rng.normal(size=rows)
    return frame


def in_r(library: str, call: str, data: pd.DataFrame, folder: Path) -> float | None:
    """The median time of an R call on the frame `d` or its features `X`; None without that library."""
    data.to_csv(folder / "d.csv", index=False)
    script = f"""library({library}); d <- read.csv("d.csv"); X <- as.matrix(d[-ncol(d)])
    clock <- function() as.numeric(Sys.time())
    cat(1000 * median(replicate(7, {{ start <- clock(); {call}; clock() - start }})))"""
    done = shutil.which("Rscript") and subprocess.run(
        ["Rscript", "-e", script], cwd=folder, capture_output=True
    )
    return float(done.stdout) if done and done.returncode == 0 else None


def races(folder: Path) -> Iterator[list[str]]:
    from matplotlib.animation import FuncAnimation
    from mlxtend.feature_selection import SequentialFeatureSelector
    from sklearn.ensemble import RandomForestRegressor
    from sklearn.linear_model import LinearRegression
    from sklearn.model_selection import KFold, cross_val_score
    from sklearn.tree import DecisionTreeRegressor

    def tree_times(data: pd.DataFrame) -> tuple[float, str, float]:
        tree = DecisionTreeRegressor(
            min_samples_split=20, min_samples_leaf=7, min_impurity_decrease=0.01 * data.y.var()
        )
        ours = median_time(lambda: tr.decision_tree("y ~ .", data).nodes, 7)
        return ours, "scikit-learn", median_time(lambda: tree.fit(data.iloc[:, :-1], data.y))

    data, what = made_up(100_000, 20, 11), "`decision_tree`, 100,000 × 20"
    ours, *peer = tree_times(data)
    yield race(what, ours, *peer, 2)
    if theirs := in_r("rpart", "rpart(y ~ ., d, xval = 0, maxcompete = 0, maxsurrogate = 0)", data, folder):
        yield race(what, ours, "rpart, without surrogates or cross-validation", theirs, 1)

    yield race("the same, in whole numbers", *tree_times((3 * data).round()), 2)
    yield race(
        "the same, with a target of pure noise", *tree_times(data.assign(y=data.y.to_numpy()[::-1])), 2
    )
    bag = RandomForestRegressor(5, max_features=None, min_samples_split=100, random_state=0)
    ours = median_time(lambda: tr.bagging("y ~ .", data, trees=5), 1)
    theirs = median_time(lambda: bag.fit(data.iloc[:, :-1], data.y), 1)
    yield race("`bagging`, 5 trees, 100,000 × 20", ours, "scikit-learn, one core", theirs, 2)

    data, what = made_up(100_000, 50, 13), "`random_forest`, 5 trees, 100,000 × 50"
    wide = RandomForestRegressor(5, max_features=16, min_samples_split=100, random_state=0)
    ours = median_time(lambda: tr.random_forest("y ~ .", data, trees=5), 1)
    theirs = median_time(lambda: wide.fit(data.iloc[:, :-1], data.y), 1)
    yield race(what, ours, "scikit-learn, with our `mtry` and `minsplit`", theirs, 2)

    data, what = made_up(10_000, 50, 12), "`stepwise`, backward, 10,000 × 50"
    ours = median_time(lambda: tr.stepwise("y ~ .", data).history, 7)
    kept = len(
        tr.stepwise("y ~ .", data).selected
    )  # mlxtend is told where to stop, so both do the same rounds
    selector = SequentialFeatureSelector(LinearRegression(), kept, forward=False, scoring="r2", cv=0)
    yield race(
        what, ours, "mlxtend", median_time(lambda: selector.fit(data.iloc[:, :-1].to_numpy(), data.y), 1), 100
    )
    if theirs := in_r("leaps", 'regsubsets(X, d$y, nvmax = 50, method = "backward")', data, folder):
        yield race(what, ours, "leaps", theirs, 0.5)

    mg, folds = tr.datasets.mg(), KFold(10, shuffle=True, random_state=0)
    forest = RandomForestRegressor(100, max_features=2, min_samples_split=5, random_state=0)
    ours = median_time(lambda: tr.cross_validate("y ~ .", mg, {"forest": tr.random_forest}), 3)
    theirs = median_time(lambda: cross_val_score(forest, mg.drop(columns="y"), mg.y, cv=folds), 3)
    yield race(
        "10-fold `cross_validate` of a 100-tree forest on mg", ours, "scikit-learn, one core", theirs, 0.5
    )

    demo: dict[str, Any] = {}
    exec(peers.SETUP + peers.FIGURE, demo)
    movie = FuncAnimation(demo["fig"], demo["show"], frames=201, fargs=demo["descend"](0.1), interval=50)
    pages = folder / "ours.html", folder / "theirs.html"
    ours = median_time(lambda: tr.GradientDescent("Temp ~ CO2", demo["climate"]).save(pages[0]))
    theirs = median_time(lambda: pages[1].write_text(movie.to_jshtml()), 1)
    yield race("saved page of the descent: time", ours, "`to_jshtml`", theirs, 50)
    sizes = [page.stat().st_size / 1000 for page in pages]
    yield race("saved page of the descent: size", sizes[0], "`to_jshtml`", sizes[1], 50, "{:,.0f} kB".format)


def tables() -> Iterator[Table]:
    import matplotlib

    matplotlib.use("agg")
    matplotlib.rcParams["animation.embed_limit"] = 100  # MB; at its default the peer drops frames
    with tempfile.TemporaryDirectory() as folder:
        yield RACE, races(Path(folder))
