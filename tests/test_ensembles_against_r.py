"""Importance and forests, against rpart and randomForest, as saved by reference/ensembles.R."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import teachreg as tr
from teachreg.models.tree_importance import importance

from .test_against_r import frames  # noqa: F401

R = json.loads((Path(__file__).parent / "reference" / "ensembles.json").read_text(encoding="utf-8"))


def cases(kind):
    return pytest.mark.parametrize("case", R[kind], ids=lambda case: f"{case['data']} {case['formula']}")


@cases("trees")
def test_a_trees_importance_equals_rparts(case, frames):  # noqa: F811
    tree = tr.decision_tree(case["formula"], frames[case["data"]], **dict(case["options"]))
    for ours, theirs in [(tree, case["importance"]), (tree.prune(case["prune_cp"]), case["pruned"])]:
        found = importance(ours)
        assert found[found > 0].to_dict() == pytest.approx(dict(theirs), rel=1e-7)
        assert found.tolist() == pytest.approx(sorted(found, reverse=True))
        assert len(found) == len(tree.design.features)


@cases("forests")
def test_a_forest_comes_close_to_random_forest(case, frames):  # noqa: F811
    """R draws other samples, so its mean over 20 forests is compared with ours over 3."""
    name, grow = case["data"], tr.bagging if case["bagged"] else tr.random_forest
    data = (pd.DataFrame(R["frames"][name]) if name in R["frames"] else frames[name]).dropna()
    forests = [grow(case["formula"], data, 300, seed) for seed in range(3)]
    assert forests[0].mtry == case["mtry"]
    error, theirs = np.mean([forest.main_error.iloc[-1] for forest in forests]), pd.Series(case["importance"])
    ours = sum(forest.importance for forest in forests) / 3
    assert ours.sum() == pytest.approx(theirs.sum(), rel=0.015)
    assert (ours - theirs).abs().max() < 0.025 * theirs.sum()
    if forests[0].design.classes:
        assert error == pytest.approx(case["error"], abs=0.015)
    else:
        assert error == pytest.approx(case["error"], rel=0.02)
        curve = forests[0].partial_dependence(case["feature"])
        assert curve.index.tolist() == pytest.approx(case["x"])
        assert curve.tolist() == pytest.approx(case["y"], abs=0.06 * np.ptp(case["y"]))
