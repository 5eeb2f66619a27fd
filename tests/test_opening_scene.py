"""For a person in JupyterLab, a widget first draws only what is on screen as it opens."""

from io import BytesIO

import numpy as np
import pytest
from PIL import Image

import teachreg as tr
from teachreg.language.width import length
from teachreg.player.hosts import _registry
from teachreg.scene.export import png
from teachreg.scene.markup import longest
from teachreg.scene.still import still

from .screen import Screen

CARS, PENGUINS = tr.datasets.cars(), tr.datasets.penguins()
OPENING = {
    "line": lambda **more: tr.FitLine("mpg ~ weight", CARS, **more),
    "descent": lambda **more: tr.GradientDescent("mpg ~ weight", CARS, steps=20, controls=[], **more),
    "normal": lambda **more: tr.NormalEquation("mpg ~ weight + horsepower", CARS, **more),
    "growth": lambda **more: tr.TreeGrowth("mpg ~ .", CARS, **more),
    "growth-regions": lambda **more: tr.TreeGrowth("species ~ body_mass_g + sex", PENGUINS, **more),
    "growth-root": lambda **more: tr.TreeGrowth("mpg ~ weight", CARS, cp=0.9, **more),
    "pruning": lambda **more: tr.TreePruning("mpg ~ .", CARS, cp=0.002, **more),
    "folds": lambda **more: tr.CrossValidation("mpg ~ .", CARS, folds=3, **more),
    "ensemble": lambda **more: tr.Ensemble("mpg ~ .", CARS, trees=5, **more),
    "boosting": lambda **more: tr.Ensemble("mpg ~ weight", CARS, "boosting", trees=5, **more),
    "votes": lambda **more: tr.Ensemble("species ~ .", PENGUINS, trees=5, **more),
    "sampling": lambda **more: tr.Sampling("mpg ~ weight", CARS, samples=20, controls=[], **more),
    "bias": lambda **more: tr.BiasVariance("mpg ~ horsepower", CARS, up_to=3, **more),
    "logistic": lambda **more: tr.Logistic("sex ~ body_mass_g", PENGUINS, controls=[], **more),
}


@pytest.fixture(params=OPENING)
def twins(request, monkeypatch):
    """Makes the same widget for a script and for a person."""

    def make(**more):
        plain = OPENING[request.param](**more)
        monkeypatch.setattr("teachreg.player.widget.can_open_early", lambda: True)
        return plain, OPENING[request.param](**more)

    return make


def pixels(svg):
    return np.asarray(Image.open(BytesIO(png(svg, 1))).convert("L"), int)


def test_nothing_moves_when_the_rest_of_the_scene_comes(twins):
    plain, quick = twins()
    assert quick.scene.opening
    whole = pixels(still(plain.scene, plain._axes | {"step": 0}))
    assert np.abs(pixels(quick._picture()) - whole).max() < 80  # dots in one path have other edges
    tabs = [Screen(each, 0).find("figcaption") for each in (plain, quick)]
    assert tabs[0] == tabs[1]
    rooms = [length(longest(each.scene.narration)) for each in (plain, quick)]
    assert rooms[1] == pytest.approx(rooms[0], rel=0.1)
    assert (quick.n_steps, repr(quick)) == (plain.n_steps, repr(plain))

    assert quick._as_left()[1] == plain._as_left()[1]
    assert quick._picture() == plain._picture()


@pytest.mark.parametrize("twins", ["growth", "ensemble"], indirect=True)
@pytest.mark.parametrize("at_first", [True, False])
def test_another_step_is_drawn_before_the_cell_ends(twins, at_first):
    plain, quick = twins(step=-1) if at_first else twins()
    plain.step = quick.step = -1
    assert quick._picture() == plain._picture()


@pytest.mark.parametrize("twins", ["growth", "ensemble"], indirect=True)
def test_any_step_can_be_saved_before_the_cell_ends(twins, tmp_path):
    plain, quick = twins()
    quick.close()
    ours, theirs = quick.save(tmp_path / "a.svg", 5), plain.save(tmp_path / "b.svg", 5)
    assert ours.read_bytes() == theirs.read_bytes()


@pytest.mark.parametrize("twins", ["growth"], indirect=True)
def test_an_opening_is_a_small_part_of_the_scene(twins):
    plain, quick = twins()
    assert len(quick._scene) < len(plain._scene) / 3


@pytest.mark.parametrize("twins", ["ensemble"], indirect=True)
def test_a_forest_is_grown_when_it_is_first_needed_and_from_the_data_as_it_was(twins, monkeypatch):
    monkeypatch.setitem(globals(), "CARS", data := CARS.copy())
    plain, quick = twins()
    assert quick._sketched
    data["mpg"] = 0.0
    assert quick.result.errors.equals(plain.result.errors)
    assert repr(quick) == repr(plain)


@pytest.mark.parametrize("twins", ["ensemble"], indirect=True)
def test_an_option_can_change_before_the_forest_is_grown(twins):
    plain, quick = twins()
    plain.observation = quick.observation = CARS.iloc[3]
    assert len(quick.result.members) == 5
    assert quick._picture() == plain._picture()


@pytest.mark.parametrize(
    "bad", [{"trees": 0}, {"mtry": 99}, {"test": 2}, {"maxdepth": 31}, {"observation": {}}]
)
def test_a_mistake_is_refused_by_the_call_and_leaves_no_widget(bad, monkeypatch):
    monkeypatch.setattr("teachreg.player.widget.can_open_early", lambda: True)
    before = set(_registry())
    with pytest.raises(ValueError, match=next(iter(bad))):
        tr.Ensemble("mpg ~ .", CARS, **bad)
    assert set(_registry()) <= before
