"""Every figure of the two published analyses, to the digits that were published."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import teachreg as tr
from teachreg.algorithms import scores

GASES = "Temp ~ . - Year - Month"
TREE = """\
 1) root 1385 70.9545100 0.9301440
   2) x2< 0.9894983 736 31.9699900 0.8017888
     4) x3>=0.8423859 551 16.4573000 0.7288982
       8) x2>=0.5178963 483 13.3868900 0.7068909
        16) x2< 0.7999875 263  4.7064590 0.6422662
          32) x3< 1.092533 185  3.3567710 0.6073434 *
          33) x3>=1.092533 78  0.5889238 0.7250958 *
        17) x2>=0.7999875 220  6.2689860 0.7841468 *
       9) x2< 0.5178963 68  1.1749050 0.8852150 *
     5) x3< 0.8423859 185  3.8660570 1.0188850
      10) x4>=1.062353 71  1.8511830 0.9239636 *
      11) x4< 1.062353 114  0.9767496 1.0780020 *
   3) x2>=0.9894983 649 13.1077400 1.0757060
     6) x3>=1.056185 206  3.5797200 0.9644841
      12) x4>=0.9107852 23  0.5746155 0.7823564 *
      13) x4< 0.9107852 183  2.1462980 0.9873744 *
     7) x3< 1.056185 443  5.7947760 1.1274250 *"""


def rounds_to(values, published, decimals=4):
    assert_allclose(values, published, rtol=0, atol=0.5 * 10**-decimals)


def test_backward_selection_drops_only_methane(climate):
    found = tr.stepwise(GASES, climate)
    first, second = (table for _, table in found.history.groupby("round"))
    assert found.n == 308
    assert climate[["Year", "Month"]].iloc[[0, -1]].to_numpy().tolist() == [[1983, 5], [2008, 12]]
    assert list(first.feature) == ["MEI", "CO2", "CH4", "N2O", "CFC-11", "CFC-12", "TSI", "Aerosols"]
    rounds_to(found.rounds.adj_r2, [0.7371, 0.7380])
    rounds_to(first.adj_r2, [0.6373, 0.7331, 0.7380, 0.7339, 0.7163, 0.7172, 0.6970, 0.6883])
    rounds_to(second.adj_r2, [0.6377, 0.7339, 0.7346, 0.7171, 0.7166, 0.6980, 0.6891])
    assert list(found.history.query("chosen").feature) == ["CH4"]


def test_forward_selection_misses_the_two_cfcs(climate):
    found = tr.stepwise(GASES, climate, direction="forward")
    assert found.selected == ["CO2", "MEI", "Aerosols", "TSI", "N2O"]
    rounds_to(found.rounds.adj_r2[1:], [0.5588, 0.6217, 0.6682, 0.7152, 0.7175])
    rounds_to(found.history.query("round == 6").adj_r2.max(), 0.7171)


def test_best_subset_finds_the_model_that_forward_selection_misses(climate):
    found = tr.stepwise(GASES, climate, direction="exhaustive")
    assert found.selected == ["MEI", "CO2", "N2O", "CFC-11", "CFC-12", "TSI", "Aerosols"]
    assert found.rounds.features[5] == "MEI + CFC-11 + CFC-12 + TSI + Aerosols"
    rounds_to(found.rounds.adj_r2[[5, 7]], [0.7341, 0.7380])


def test_training_to_2006_and_testing_on_later_months(climate):
    train, test = climate.query("Year <= 2006"), climate.query("Year > 2006")
    found = tr.stepwise(GASES, train, test=test)
    assert (found.n, len(test), list(found.rounds.move)) == (284, 24, ["start", "drop CH4"])
    rounds_to(found.rounds.adj_r2, [0.7436, 0.7445])
    rounds_to(found.rounds.test_rmse.iloc[-1], 0.0952)
    sse = ((test.Temp - found.predict(test)) ** 2).sum()
    baselines = [((test.Temp - rows.Temp.mean()) ** 2).sum() for rows in (train, test)]
    rounds_to([scores.r_squared(sse, sst) for sst in baselines], [0.6286, 0.1864])


def test_nitrous_oxide_correlates_with_warming_yet_has_a_negative_coefficient(climate):
    rounds_to(tr.correlations(climate).matrix.loc["N2O", "Temp"], 0.74, 2)
    rounds_to(tr.stepwise(GASES, climate).model.coef["N2O"], -0.01663, 5)


def test_descent_on_the_climate_data_needs_standardising(climate):
    assert tr.normal_equation(GASES, climate).condition_number == pytest.approx(7e13, abs=0.5e13)
    rounds_to(tr.gradient_descent(GASES, climate).limit, 0.467, 3)
    runs = [(0.46, 200), (0.46, 20_000), (0.47, 20_000)]
    statuses = [tr.gradient_descent(GASES, climate, alpha, steps).status for alpha, steps in runs]
    assert statuses == ["running", "converged", "diverged"]
    raw = tr.gradient_descent(GASES, climate, standardize=False)
    careful = tr.gradient_descent(GASES, climate, 0.9 * raw.limit, 5_000, standardize=False)
    assert (raw.status, careful.status) == ("diverged", "running")
    assert careful.history.cost.iloc[-1] > 1.5 * careful.least_cost


def test_mackey_glass_regression(mg):
    summary = tr.linear_regression("y ~ .", mg).summary()
    table = summary.coefficients
    rounds_to(table.estimate, [0.95582, 0.28512, 0.17263, -0.37956, -0.36756, 0.07165, 0.19003], 5)
    rounds_to([table.std_error.iloc[0], table.p["x5"]], [0.07142, 0.00707], 5)
    rounds_to([summary.sigma, summary.r2], [0.1459, 0.5868])
    rounds_to(summary.adj_r2, 0.585, 3)
    rounds_to(summary.f, 326.2, 1)
    assert summary.df == 1378
    rounds_to(tr.correlations(mg).matrix.loc["y", "x2"], 0.5441721, 7)


def test_mackey_glass_tree(mg):
    assert str(tr.decision_tree("y ~ .", mg)).splitlines()[5:] == TREE.splitlines()
    sizes = [len(tr.decision_tree("y ~ .", mg, cp).nodes) for cp in (0.03, 0.01, 0.002, 0.001)]
    assert sizes == [11, 17, 79, 117]


def test_mackey_glass_on_the_published_folds(mg):
    folds = tr.datasets.mg_folds()
    assert list(np.bincount(folds)[1:]) == [139] * 5 + [138] * 5
    rounds_to(
        tr.cross_validate("y ~ .", mg, folds=folds, metric="nmse_by_fold").mean, [0.4222689, 0.3664570], 7
    )


@pytest.mark.parametrize("method, ceiling", [("bagging", 0.3), ("random_forest", 0.3), ("boosting", 0.366)])
def test_ensembles_beat_the_single_tree(mg, method, ceiling):
    models = {method: getattr(tr, method)}
    nmse = tr.cross_validate("y ~ .", mg, models, tr.datasets.mg_folds(), metric="nmse_by_fold").mean[method]
    assert nmse < ceiling
    if in_r := {"bagging": 0.286, "random_forest": 0.281}.get(method):  # R draws other random samples
        assert nmse == pytest.approx(in_r, abs=0.01)
