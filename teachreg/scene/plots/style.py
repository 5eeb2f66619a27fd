"""What the plots share: the palette, a grid of Axes, and the look of a scatter plot."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from ...data.libraries import library
from ...errors import InputError
from ...language.messages import say
from ..palette import PALETTE

if TYPE_CHECKING:  # matplotlib is slow to import, so that waits until a plot is drawn
    from matplotlib.axes import Axes

Grid: TypeAlias = "np.ndarray | Axes | Sequence[Axes] | Sequence[Sequence[Axes]]"

PAPER, DATA, MODEL, BASELINE, ERROR = (
    PALETTE[name].light for name in ("paper", "data", "model", "baseline", "error")
)
MAX_POINTS = 2_000  # drawn in one panel
ODDEST = 50  # of them are the most extreme rows
CROWDED = 600  # points, from which each is drawn fainter


def grid(axes: "Grid | None", k: int, width: float, height: float) -> np.ndarray:
    """k × k Axes: the user's, or those of a new figure of this size in inches."""
    if axes is None:
        plt = library("matplotlib.pyplot")
        return plt.subplots(k, k, figsize=(width, height), layout="constrained", squeeze=False)[1]
    given = np.asarray(axes)
    if given.size != k * k:
        raise InputError(
            say(
                "This plot needs {needed} Axes, not {given}. Use plt.subplots({k}, {k})[1].",
                needed=k * k,
                given=given.size,
                k=k,
            )
        )
    return given.reshape(k, k)


def rows_to_draw(n: int, oddness: np.ndarray | None = None) -> np.ndarray:
    """All of a few rows; of many, the oddest and a fixed random choice of the rest."""
    turn = np.random.default_rng(0).random(n)
    if oddness is not None:
        turn[np.argsort(oddness)[-ODDEST:]] = -1
    return np.sort(np.argsort(turn)[:MAX_POINTS])


def frame(ax: "Axes") -> None:
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[:].set_color((BASELINE, 0.5))
    ax.tick_params(color=BASELINE, labelsize=8.5, length=2.5)


def scatter(ax: "Axes", x: np.ndarray, y: np.ndarray, size: float) -> None:
    ax.scatter(x, y, size, DATA, alpha=0.55 if len(x) < CROWDED else 0.3, linewidths=0)
    frame(ax)
