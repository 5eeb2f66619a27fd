"""R's pairs(): scatter plots below the diagonal, histograms on it, and correlations above it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ...language.messages import say
from ...language.numbers import dates, fixed, num
from .style import BASELINE, DATA, MODEL, Grid, frame, grid, rows_to_draw, scatter
from .text import POINTS_PER_INCH, font, paragraph, two_lines

if TYPE_CHECKING:
    from matplotlib.axes import Axes

ZERO_TICK = 1e-9  # a tick this close to 0, as a share of the column's range, is 0 but for rounding


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: np.ndarray
    dated: bool  # the values count days since 1970
    counts: np.ndarray  # its histogram
    edges: np.ndarray


@dataclass(frozen=True, eq=False)
class Pairs:
    columns: Sequence[Column]
    correlations: np.ndarray
    notes: Sequence[str]  # what was left out


def plot_pairs(numbers: Pairs, axes: "Grid | None") -> np.ndarray:
    k, n = len(numbers.columns), len(numbers.columns[0].values)
    inches = min(max(1.2 + 1.5 * k, 4.2), 11)
    width = POINTS_PER_INCH * inches
    size = 9 if k <= 7 else 7.5
    axes, drawn = grid(axes, k, inches, inches), rows_to_draw(n)

    for (i, j), ax in np.ndenumerate(axes):
        across, up = numbers.columns[j], numbers.columns[i]
        if i < j:
            _correlation(ax, float(numbers.correlations[i, j]), size)
            continue
        ax.set_xlim(_span(across.values))
        if i == j:  # the ticks' labels take most of a panel's room, and the gaps a share of each
            _histogram(ax, across, 0.9 * width / (k + 0.7), size)
        else:
            scatter(ax, across.values[drawn], up.values[drawn], 36 / k)
            ax.set_ylim(_span(up.values))
        on_bottom, on_left = i == k - 1, j == 0 and i > 0
        ax.set_xticks(*_ticks(across) if on_bottom else ([], []))
        ax.set_yticks(*_ticks(up) if on_left else ([], []))
        ax.tick_params(labelsize=size - 1)
        ax.tick_params("x", labelrotation=90 if k > 5 or across.dated else 0)

    notes = list(numbers.notes)
    if len(drawn) < n:
        notes.append(
            say(
                "{drawn:,} of {total:,} rows drawn; correlations and histograms use all",
                drawn=len(drawn),
                total=n,
            )
        )
    if notes:
        _write_above(axes[0, 0], "\n".join(paragraph(note, 0.88 * width, 8) for note in notes))
    return axes


def _correlation(ax: "Axes", r: float, size: float) -> None:
    ax.set(xticks=[], yticks=[], facecolor=(DATA if r > 0 else MODEL, 0.03 + 0.4 * abs(r)))
    ax.spines[:].set_visible(False)
    ax.text(0.5, 0.5, fixed(r, 2), ha="center", va="center", **font(size * (1 + 0.6 * abs(r))))


def _histogram(ax: "Axes", column: Column, room: float, size: float) -> None:
    ax.stairs(column.counts, column.edges, fill=True, color=DATA, alpha=0.55)
    ax.set_ylim(0, 1.6 * column.counts.max())  # the name goes above the bars
    name = two_lines(column.name, room, size)
    ax.text(0.5, 0.97, name, transform=ax.transAxes, ha="center", va="top", **font(size))
    frame(ax)


def _write_above(ax: "Axes", text: str) -> None:
    """The text is wider than its panel, so it stays out of the layout, and a blank title makes its room."""
    ax.set_title("\n".join(" " for _ in text.splitlines()), fontsize=8)
    ax.annotate(  # untranslated
        text,
        (0, 1),
        xycoords="axes fraction",
        xytext=(0, 6),
        textcoords="offset points",
        color=BASELINE,
        in_layout=False,
        **font(8),
    )


def _span(x: np.ndarray) -> tuple[float, float]:
    return x.min() - 0.06 * np.ptp(x), x.max() + 0.06 * np.ptp(x)


def _ticks(column: Column) -> tuple[list[float], list[str]]:
    """Two or three round values, written in full: a panel has no room for an offset such as +1e9."""
    from matplotlib.ticker import MaxNLocator

    x = column.values
    if column.dated:
        ends = [x.min(), x.max()]
        return ends, [dates(float(np.ptp(x)))(day) for day in ends]
    low, high = _span(x)
    ticks = [t for t in MaxNLocator(3, steps=[1, 2, 5, 10]).tick_values(low, high) if low <= t <= high]
    if len(ticks) > 3:
        ticks = ticks[::2]
    ticks = [tick if abs(tick) > ZERO_TICK * np.ptp(x) else 0 for tick in ticks]
    digits = 3 + int(np.log10(max(1, np.abs(x).max() / np.ptp(x))))
    return ticks, [num(tick, digits).replace(",", "") for tick in ticks]  # a year has no comma
