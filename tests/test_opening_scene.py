"""For a person at a live notebook, a slow widget first draws only what its first pictures need."""

import pytest

import teachreg as tr
from teachreg.player.hosts import Audience
from teachreg.scene.still import still

CARS, PENGUINS = tr.datasets.cars(), tr.datasets.penguins()
SLOW = {
    "growth": lambda **more: tr.TreeGrowth("mpg ~ .", CARS, **more),
    "growth-regions": lambda **more: tr.TreeGrowth("species ~ body_mass_g + sex", PENGUINS, **more),
    "growth-root": lambda **more: tr.TreeGrowth("mpg ~ weight", CARS, cp=0.9, **more),
    "pruning": lambda **more: tr.TreePruning("mpg ~ .", CARS, cp=0.002, **more),
    "normal": lambda **more: tr.NormalEquation("mpg ~ weight + horsepower", CARS, **more),
    "ensemble": lambda **more: tr.Ensemble("mpg ~ .", CARS, trees=5, **more),
}


@pytest.fixture(params=SLOW)
def twins(request, monkeypatch):
    """Makes the same widget for a script and for a person."""

    def make(**more):
        plain = SLOW[request.param](**more)
        monkeypatch.setattr("teachreg.player.widget.audience", lambda: Audience.PERSON)
        return plain, SLOW[request.param](**more)

    return make


def test_the_first_pictures_and_the_whole_scene_are_the_same(twins):
    plain, quick = twins()
    assert quick.scene.partial
    assert still(quick.scene, quick._axes | {"step": 0}) == still(plain.scene, plain._axes | {"step": 0})
    assert (quick._picture(), repr(quick), quick.n_steps) == (plain._picture(), repr(plain), plain.n_steps)
    assert quick._as_left()[1] == plain._as_left()[1]


@pytest.mark.parametrize("at_first", [True, False])
def test_another_step_is_drawn_before_the_cell_ends(twins, at_first):
    plain, quick = twins(step=-1) if at_first else twins()
    plain.step = quick.step = -1
    assert quick._picture() == plain._picture()
    plain.step = quick.step = plain.n_steps // 2
    assert quick._picture() == plain._picture()


def test_any_step_can_be_saved_before_the_cell_ends(twins, tmp_path):
    plain, quick = twins()
    quick.close()
    for step in (plain.n_steps // 2, -1):
        assert (
            quick.save(tmp_path / "a.svg", step).read_bytes()
            == plain.save(tmp_path / "b.svg", step).read_bytes()
        )


@pytest.mark.parametrize("twins", ["growth"], indirect=True)
def test_an_opening_is_a_small_part_of_the_scene(twins):
    plain, quick = twins()
    assert len(quick._scene) < len(plain._scene) / 3
