"""Importance and forests, against rpart and randomForest, as saved by reference/ensembles.R."""

import json
from pathlib import Path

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
