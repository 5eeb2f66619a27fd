"""Each number and claim of Logistic, against one that is worked out another way."""

import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit
from sklearn import metrics

import teachreg as tr

from ..screen import Screen, assert_shows, numbers
from ..test_widgets import AWKWARD, assert_every_step_renders

PENGUINS = tr.datasets.penguins().dropna()
MALE = (PENGUINS.sex == "male").to_numpy()
ONE, TWO = ["body_mass_g"], ["body_mass_g", "bill_depth_mm"]
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def widget(features=ONE, **options):
    return tr.Logistic(f"sex ~ {' + '.join(features)}", PENGUINS, **options)


def probabilities_by_step(features, alpha, steps):
    Z = PENGUINS[features].to_numpy()
    X = np.column_stack([np.ones(len(Z)), (Z - Z.mean(axis=0)) / Z.std(axis=0)])
    theta, found = np.zeros(X.shape[1]), []
    for _ in range(steps + 1):
        found.append(expit(X @ theta))
        theta = theta - alpha * ((found[-1] - MALE)[:, None] * X).mean(axis=0)
    return found


def marks(screen, tag, look):
    return [each for each in screen.find(tag) if look in each.attributes.get("class", "")]


def points(path):
    return np.array(re.findall(r"[ML](-?[\d.]+) (-?[\d.]+)", path.attributes["d"]), float)


@pytest.mark.parametrize("features, alpha", [(ONE, 1), (TWO, 3), (TWO, 40)])
def test_each_step_tells_the_log_loss_and_which_way_it_went(features, alpha):
    shown = widget(features, alpha=alpha, steps=12)
    J = [metrics.log_loss(MALE, p) for p in probabilities_by_step(features, alpha, 12)]
    assert_allclose(shown.result.history.cost, J, rtol=1e-4)
    for step in range(1, 12):
        sentence = Screen(shown, step).sentence
        assert_shows(sentence, step, *shown.result.history.cost[step - 1 : step + 1])
        assert ("rises" in sentence) == ("too large" in sentence) == (J[step] > J[step - 1])


@pytest.mark.parametrize("standardize, alpha", [(True, 3), (False, 1e-7)])
def test_descent_heads_for_the_functions_fit(standardize, alpha):
    run, fit = (
        widget(alpha=alpha, standardize=standardize).result,
        tr.logistic_regression("sex ~ body_mass_g", PENGUINS),
    )
    assert run.model.coef.equals(fit.coef)
    assert (run.status == "converged") == standardize == np.allclose(run.coef, fit.coef, rtol=1e-3)


def test_the_slider_shows_the_run_of_its_alpha_and_keeps_its_stops():
    shown = widget(alpha=0.8, steps=10)
    shown._axes = shown._axes | {"alpha": 4, "threshold": 80}
    assert (shown.alpha, shown.threshold, shown.result.alpha) == (10, 0.8, 10)
    assert Screen(shown, 1, alpha=4).sentence == Screen(widget(alpha=10, steps=10), 1).sentence
    shown.steps = 12
    assert (shown._axes["alpha"], shown._axes["threshold"]) == (4, 80)
    shown._axes = {"alpha": 4, "lowered": 30}  # as a drag on the picture sends it
    assert shown.threshold == 0.7


@pytest.mark.parametrize("features", [ONE, TWO, [*ONE, "species"], [*TWO, "species"]])
@pytest.mark.parametrize("threshold", [0, 0.237, 0.5, 0.9, 1])
def test_the_last_step_counts_what_the_threshold_does(features, threshold):
    shown = widget(features, threshold=threshold, steps=2)
    screen, p = Screen(shown, -1), shown.result.model.predict_proba(PENGUINS).male.to_numpy()
    tn, fp, fn, tp = metrics.confusion_matrix(MALE, p > threshold).ravel()
    assert_shows(screen.sentence, threshold, tp, tp + fn, fp, fp + tn)
    labels = screen.labels
    cells = {"true negatives": tn, "false positives": fp, "false negatives": fn, "true positives": tp}
    assert {name: int(labels[labels.index(name) - 1]) for name in cells} == cells
    assert_shows(re.search("wrong: .*", screen.everything)[0], fp + fn, len(p), 100 * (fp + fn) / len(p))
    assert_shows(re.search("AUC .*", screen.everything)[0], metrics.roc_auc_score(MALE, p))
    assert_shows(re.search("The dot .*", screen.everything)[0], 100 * tp / (tp + fn), 100 * fp / (fp + tn))
    if "rows are plotted" not in screen.everything:
        (halos,) = marks(screen, "g", "tr-error")
        assert [len(points(path)) for path in halos.children] == [fn, fp]


def boundary_and_dots(screen, look):
    """For each class, how far each dot is past the line, in pixels."""
    (moved,) = [
        g
        for g in screen.find("g")
        if "pointer-events" in g.attributes
        and any(look in path.attributes.get("class", "") for path in screen.find("path", g))
    ]
    (turned,) = moved.children
    centre = np.array(numbers(moved.attributes["transform"]), float)
    angle = np.radians(float(numbers(turned.attributes["transform"])[0]))
    at = points(turned.children[0])[0, 0]
    dots = [
        next(p for p in screen.find("path") if p.attributes.get("class", "").endswith(f"tr-c{k}"))
        for k in (0, 1)
    ]
    return np.concatenate([(points(d) - centre) @ [np.cos(angle), np.sin(angle)] - at for d in dots])


@pytest.mark.parametrize("step, look, threshold", [(2, "tr-model", 0.5), (-1, "tr-yours", 0.85)])
def test_the_boundary_passes_between_the_dots_where_the_probability_says(step, look, threshold):
    shown = widget(TWO, steps=5, threshold=threshold)
    p = probabilities_by_step(TWO, 1, 2)[2] if step == 2 else shown.result.model.fitted.to_numpy()
    past, p = boundary_and_dots(Screen(shown, step), look), np.append(p[~MALE], p[MALE])
    clear = np.abs(past) > 1
    assert clear.mean() > 0.9 and ((past > 0) == (p > threshold))[clear].all()


def test_the_s_curve_spans_the_rows_probabilities():
    shown, p = widget(steps=5), probabilities_by_step(ONE, 1, 4)[4]
    (curve,) = marks(Screen(shown, 4), "path", "tr-line tr-glide tr-model")
    zero, one = points(marks(Screen(shown, 4), "path", "tr-axis")[1])[:, 1]
    assert_allclose((points(curve)[[0, -1], 1] / 3 - zero) / (one - zero), [p.min(), p.max()], atol=0.002)


def test_separated_classes_never_converge_and_are_promised_no_minimum():
    shown = tr.Logistic("I(species == 'Gentoo') ~ body_mass_g + bill_depth_mm", PENGUINS, alpha=30, quiz=True)
    shown._axes = shown._axes | {f"guess{k}": 1 for k in range(3)}
    assert (shown.result.status, shown.n_steps) == ("running", 102)
    assert "can never finish" in Screen(shown, -2).sentence
    assert "There is no best fit" in Screen(shown, -1).sentence
    assert not any("minimum" in Screen(shown, step).everything for step in (0, 1, 2, 3, 100))


def gradient_of(error):
    return lambda X, y, theta: X.T @ error(X @ theta, y) / len(y)


@pytest.mark.parametrize(
    "error, words",
    [
        (lambda z, y: expit(z) - y, "follows the same path"),
        (lambda z, y: y - expit(z), "wrong sign"),
        (lambda z, y: (expit(z) - y) * len(y), "divide it by m"),
        (lambda z, y: 2 * (expit(z) - y), "twice"),
        (lambda z, y: (expit(z) - y) / 2, "half"),
        (lambda z, y: z - y, "through the sigmoid"),
        (lambda z, y: 1 / (1 + np.exp(z)) - y, "backwards"),
        (lambda z, y: (expit(z) >= 0.5) - y, "predicted class"),
        (lambda z, y: (expit(z) - y) * expit(z) * expit(-z), "extra p(1 − p)"),
        (lambda z, y: 3 * (expit(z) - y), "and the right one is"),
        (lambda z, y: expit(2 * z) - y, "starts like the right one"),
        (lambda z, y: np.log(z), "not a finite number"),
    ],
)
def test_a_students_mistake_is_named(error, words):
    shown = widget(gradient=gradient_of(error), steps=30)
    assert words in Screen(shown, 0).sentence
    assert_every_step_renders(shown)


def test_a_gradient_that_fails_leaves_the_right_run():
    shown = widget(gradient=lambda X, y, theta: None)
    assert shown.yours is None and "returned nothing" in shown.error
    assert shown.result.history.equals(widget().result.history)


def test_the_quiz_hides_the_next_theta_and_knows_it():
    shown, after = widget(quiz=True), widget().result.history.iloc[1]
    assert [row[-1] for row in Screen(shown, 0).table("The update rule")[1:]] == ["= ?", "= ?"]
    (right,) = (guess for guess in shown.scene.quiz[0].guesses if guess.right)
    assert_shows(right.text, after.theta0, after.theta1)


@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_data_renders_or_is_refused(case):
    frame = pd.DataFrame(AWKWARD[case])
    if frame.y.dtype.kind in "fi":
        frame["y"] = frame.y > frame.y.median()
    if frame.y.nunique() != 2:
        with pytest.raises(ValueError, match=r"two classes|no rows|no variation"):
            tr.Logistic("y ~ .", frame)
        return
    for formula in ("y ~ .", "y ~ 0 + .", "y ~ 1"):
        shown = tr.Logistic(formula, frame, steps=2)
        assert_every_step_renders(shown)
        assert shown._embed(0)


@pytest.mark.parametrize("features", [ONE, TWO, [*TWO, "species"]])
@pytest.mark.parametrize(
    "options", [{"alpha": 1e300}, {"alpha": 1e-300}, {"alpha": 1e9, "standardize": False}]
)
def test_any_alpha_renders(features, options):
    assert_every_step_renders(widget(features, steps=3, **options))
