"""A GIF's frames, put together from a backdrop and the changes, look like the stills drawn whole."""

import io

import numpy as np
import pytest
from PIL import Image

import teachreg as tr
from teachreg.scene.export import png
from teachreg.scene.film import frames_of, layers
from teachreg.scene.markup import el
from teachreg.scene.still import document, still


def check(stills):
    backdrop, changes = layers(stills)
    frames = frames_of(*(png(svg, 1) for svg in [backdrop, *changes]))
    assert len({frame.size for frame in frames}) == 1
    for svg, frame in zip(stills, frames, strict=True):
        whole = np.asarray(Image.open(io.BytesIO(png(svg, 1))).convert("RGB"), int)
        ours = np.asarray(frame.convert("RGB"), int)
        assert np.abs(ours[: len(whole)] - whole).max() <= 20  # a GIF has few colours
        assert (ours[: len(whole)] == whole).all(axis=2).mean() > 0.85  # but flat areas keep theirs
        assert (ours[len(whole) :] == 255).all() and (ours[0, 0] == 255).all()
    return backdrop


@pytest.mark.parametrize("name", ["GradientDescent", "Stepwise", "TreeGrowth"])
def test_frames_look_like_the_stills(name, cars):
    widget = getattr(tr, name)("mpg ~ weight" if name == "GradientDescent" else "mpg ~ .", cars)
    stills = [still(widget.scene, widget._axes | {"step": k}, 2) for k in (0, 1, widget.n_steps - 1)]
    assert "<text" in check(stills)


def squares(x, height=80):
    marks = [
        el("rect", x=at, width=30, height=30, fill=c) for at, c in [(0, "red"), (x, "blue"), (20, "lime")]
    ]
    return document([el("g", el("g", *marks))], 100, height, "en")


def test_a_fixed_mark_stays_above_one_that_moves():
    backdrop = check([squares(5), squares(15)])
    assert '"red"' in backdrop and '"lime"' not in backdrop


def test_one_still_and_stills_of_different_heights():
    check([squares(5)])
    check([squares(5, 60), squares(15, 90), squares(15, 70)])
