"""A model's curves on its data: one for each group or, for a classifier, for each class in each group."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ...data.libraries import library
from ...errors import InputTypeError
from ...language.messages import say, sentences
from ...language.numbers import dates
from ..palette import PALETTE
from .style import BASELINE, CROWDED, DATA, MODEL, PAPER, frame, grid, rows_to_draw
from .text import POINTS_PER_INCH, font, one_line, paragraph

if TYPE_CHECKING:
    from matplotlib.axes import Axes

COLOURS = [PALETTE[f"c{k}"].light for k in range(8)]
MARKERS = "o^sDvP*X"
DASHES: list[Any] = [
    "-",
    "--",
    ":",
    "-.",
    (0, (8, 2)),
    (0, (4, 1, 1, 1, 1, 1)),
    (0, (2, 4)),
    (0, (8, 2, 1, 2)),
]
RUG = 0.04  # the height of each class's row of dots, below the probabilities
SCATTERED = 0.16  # how far to each side of its category a dot may stand
MOST_NAMES = 30  # of categories, below the axis


class Group(NamedTuple):
    name: str
    x: np.ndarray  # its rows
    y: np.ndarray  # their targets, or the positions of their classes
    places: np.ndarray  # where its curves are traced
    heights: np.ndarray  # [place, class]; one column for a number


@dataclass(frozen=True, eq=False)
class CurvePlot:
    title: str
    feature: str
    target: str
    by: str | None
    groups: Sequence[Group]
    classes: Sequence[str]  # none if the target is a number
    categories: Sequence[str]  # the feature's, which stand at 0, 1, 2, ...
    x_dated: bool
    y_dated: bool
    note: str


def draw_curves(plot: CurvePlot, ax: "Axes | None") -> "Axes":
    if not (ax is None or isinstance(ax, library("matplotlib.axes").Axes)):
        raise InputTypeError(say("ax is one matplotlib Axes, such as plt.subplots()[1]."))
    ax = ax or grid(None, 1, 7.2, 4.4)[0, 0]
    sizes = [len(group.x) for group in plot.groups]
    drawn = np.zeros(sum(sizes), bool)
    drawn[rows_to_draw(len(drawn))] = True
    opacity = 0.5 if drawn.sum() < CROWDED else 0.3
    for k, (group, rows) in enumerate(zip(plot.groups, np.split(drawn, np.cumsum(sizes)[:-1]), strict=True)):
        _draw_group(ax, plot, k, group._replace(x=group.x[rows], y=group.y[rows]), opacity)
    thinned = say("{drawn:,} of {total:,} rows are drawn.", drawn=drawn.sum(), total=len(drawn))
    _name_axes(ax, plot, sentences(plot.note, None if drawn.all() else thinned))
    _legend(ax, plot)
    return ax


def _draw_group(ax: "Axes", plot: CurvePlot, k: int, group: Group, opacity: float) -> None:
    from matplotlib.patheffects import withStroke

    x, places = group.x, group.places
    line: dict[str, Any] = {"lw": 2.2, "path_effects": [withStroke(linewidth=4, foreground=PAPER)]}
    if plot.categories:  # the groups stand side by side, and each prediction is a short level line
        width = 0.8 / len(plot.groups)
        shift = (k + 0.5) * width - 0.4
        x = x + shift + width * np.random.default_rng(k).uniform(-2, 2, len(x)) * SCATTERED
        places = (places[:, None] + shift + width * np.array([-0.45, 0.45, np.nan])).ravel()
    heights = group.heights.repeat(3, axis=0) if plot.categories else group.heights
    dots: dict[str, Any] = {"s": 16, "alpha": opacity, "linewidths": 0, "marker": MARKERS[k]}
    if len(plot.classes) > 2:
        for j in range(len(plot.classes)):
            own, colour = x[group.y == j], COLOURS[j % len(COLOURS)]
            ax.scatter(own, np.full(len(own), -RUG * (j + 1)), color=colour, **dots)
            ax.plot(places, heights[:, j], color=colour, ls=_dashes(plot, k, j), **line)
        return

    ax.scatter(x, group.y, color=COLOURS[k] if plot.by else DATA, **dots)
    ax.plot(places, heights[:, -1], color=COLOURS[k] if plot.by else MODEL, ls=DASHES[k], **line)


def _dashes(plot: CurvePlot, group: int, kind: int) -> Any:
    """Among several classes, dashes tell the groups apart if there are any, and otherwise the classes."""
    return DASHES[group if plot.by else (kind + kind // len(COLOURS)) % len(DASHES)]


def _name_axes(ax: "Axes", plot: CurvePlot, note: str) -> None:
    box, scale = ax.get_window_extent(), POINTS_PER_INCH / ax.figure.dpi
    width, height = box.width * scale, box.height * scale
    frame(ax)
    ax.grid(color=BASELINE, alpha=0.12)
    ax.set_axisbelow(True)
    lines = paragraph(note, width, 8.5) if note else ""
    above = 6 + 11 * len(lines.splitlines())
    ax.set_title(one_line(plot.title, width, 11.5), loc="left", fontweight="bold", pad=above, **font(11))
    corner: dict[str, Any] = {"xycoords": ax.transAxes, "textcoords": "offset points"}  # untranslated
    ax.annotate(lines, (0, 1), (0, 3), va="bottom", color=BASELINE, **corner, **font(8.5))
    y_name = plot.target
    if len(plot.classes) == 2:
        y_name = say("Probability that {target} is {label}", target=plot.target, label=plot.classes[1])
    elif plot.classes:
        y_name = say("Probability of each {target}", target=plot.target)
    ax.set_xlabel(one_line(plot.feature, width, 9.5), **font(9.5))
    ax.set_ylabel(one_line(y_name, height, 9.5), **font(9.5))
    if plot.classes:
        ax.set_yticks([0, 0.25, 0.5, 0.75, 1])
    if plot.categories:
        shown = range(0, len(plot.categories), -(-len(plot.categories) // MOST_NAMES))
        upright = len(shown) > len(COLOURS)
        names = [one_line(plot.categories[k], 70 if upright else width / len(shown), 8.5) for k in shown]
        ax.set_xticks(shown, names, rotation=90 if upright else 0, **font(8.5))
    for axis, dated in ((ax.xaxis, plot.x_dated), (ax.yaxis, plot.y_dated)):
        if dated:
            axis.set_major_formatter(_as_dates(float(np.ptp(axis.get_view_interval()))))
            axis.get_major_locator().set_params(nbins=5)  # type: ignore[call-arg]


def _as_dates(spread: float) -> Callable[[float, float], str]:
    return lambda day, _: dates(spread)(day)


def _legend(ax: "Axes", plot: CurvePlot) -> None:
    from matplotlib.lines import Line2D

    keys, several = [], len(plot.classes) > 2
    for j, name in enumerate(plot.classes if several else []):
        keys.append((Line2D([], [], color=COLOURS[j % len(COLOURS)], ls=_dashes(plot, 0, j), lw=2.2), name))
    for k, group in enumerate(plot.groups if plot.by else []):
        key = Line2D([], [], color=BASELINE if several else COLOURS[k], ls=DASHES[k], marker=MARKERS[k], ms=5)
        keys.append((key, f"{plot.by} = {group.name}"))
    if keys:
        legend = ax.legend(  # untranslated
            [key for key, _ in keys],
            ["" for _ in keys],
            loc="upper left",
            bbox_to_anchor=(1, 1),
            frameon=False,
            handlelength=3,
        )
        for text, (_, name) in zip(legend.get_texts(), keys, strict=True):
            text.set(text=one_line(name, 150, 9), **font(9))
