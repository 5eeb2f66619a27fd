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
    stacks = layers(stills)
    frames = frames_of(stacks, lambda svgs: [png(svg, 1) for svg in svgs])
    assert len({frame.size for frame in frames}) == 1
    for svg, frame in zip(stills, frames, strict=True):
        whole = np.asarray(Image.open(io.BytesIO(png(svg, 1))).convert("RGB"), int)
        ours = np.asarray(frame.convert("RGB"), int)
        assert np.abs(ours[: len(whole)] - whole).max() <= 20  # a GIF has few colours
        assert (ours[: len(whole)] == whole).all(axis=2).mean() > 0.85  # but flat areas keep theirs
        assert (ours[len(whole) :] == 255).all() and (ours[0, 0] == 255).all()
    return stacks[0]


@pytest.mark.parametrize("name", ["GradientDescent", "Stepwise", "TreeGrowth"])
def test_frames_look_like_the_stills(name, cars):
    widget = getattr(tr, name)("mpg ~ weight" if name == "GradientDescent" else "mpg ~ .", cars)
    stills = [still(widget.scene, widget._axes | {"step": k}, 2) for k in (0, 1, widget.n_steps - 1)]
    assert "<text" in check(stills)[0]


def test_marks_that_reach_far_behind_their_window():
    def tilted(angle):
        shade = el("rect", y=-300, width=600, height=600, opacity=0.3, transform=f"rotate({angle})")
        return document([el("svg", shade, x=10.4, y=5, width=30.5, height=30)], 100, 80, "en")

    check([tilted(20), tilted(50)])


def squares(x, height=80):
    marks = [
        el("rect", x=at, width=30, height=30, fill=c) for at, c in [(0, "red"), (x, "blue"), (20, "lime")]
    ]
    return document([el("g", el("g", *marks))], 100, height, "en")


def test_a_fixed_mark_stays_above_one_that_moves():
    backdrop, changes, front = check([squares(5), squares(15)])
    assert '"red"' in backdrop and '"blue"' in changes and '"lime"' in front


def test_one_still_and_stills_of_different_heights():
    check([squares(5)])
    check([squares(5, 60), squares(15, 90), squares(15, 70)])
