"""R's plot(lm): residuals against fitted values, normal Q–Q, scale–location, and leverage."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...language.messages import say, say_counted
from ...language.numbers import dates
from .style import BASELINE, ERROR, MODEL, PAPER, Grid, grid, rows_to_draw, scatter
from .text import font, one_line

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Curve(NamedTuple):
    x: np.ndarray
    y: np.ndarray


@dataclass(frozen=True, eq=False)
class Points:
    """One panel's numbers."""

    x: np.ndarray
    y: np.ndarray
    named: dict[int, str]  # the most extreme rows, with their labels
    local_mean: Curve | None = None


@dataclass(frozen=True, eq=False)
class Diagnostics:
    target: str
    dated: bool  # the target counts days since 1970
    residuals: Points
    quantiles: Points
    spread: Points
    leverage: Points
    quartiles: Curve  # the two points that the Q–Q line passes through
    contours: dict[float, Curve]  # the upper half of each, by its Cook's distance
    oddness: np.ndarray  # of each row; the oddest are always drawn
    n_left_out: int  # the rows with leverage 1


def plot_diagnostics(numbers: Diagnostics, axes: "Grid | None") -> np.ndarray:
    axes = grid(axes, 2, 8.6, 6.6)
    residuals, quantiles, spread, leverage = axes.flat
    n = len(numbers.oddness)
    drawn = rows_to_draw(n, numbers.oddness)
    fitted = say("Fitted {target}", target=one_line(numbers.target, 200, 9.5))
    standardised = say("Standardised residual")

    _panel(residuals, numbers.residuals, drawn, say("Residuals vs fitted"), fitted, say("Residual"))
    _panel(quantiles, numbers.quantiles, drawn, say("Normal Q–Q"), say("Normal quantile"), standardised)
    _panel(spread, numbers.spread, drawn, say("Scale–location"), fitted, say("√|standardised residual|"))
    _panel(leverage, numbers.leverage, drawn, say("Residuals vs leverage"), say("Leverage"), standardised)

    if numbers.dated:
        as_date = dates(float(np.ptp(numbers.residuals.x)))
        for ax in (residuals, spread):
            ax.xaxis.set_major_formatter(lambda day, _: as_date(day))
            ax.tick_params("x", labelrotation=20)
    for ax in (residuals, leverage):
        ax.axhline(0, color=BASELINE, lw=1, ls=":")
    quantiles.axline(*zip(*numbers.quartiles, strict=True), color=BASELINE, lw=1.2, ls="--")
    _contours(leverage, numbers.contours)
    for ax in axes.flat:
        _legend(ax)
    notes = "\n".join(_notes(len(drawn), n, numbers.n_left_out))
    quantiles.text(0.98, 0.03, notes, transform=quantiles.transAxes, ha="right", color=BASELINE, **font(8))
    return axes


def _panel(ax: "Axes", points: Points, drawn: np.ndarray, title: str, x_name: str, y_name: str) -> None:
    scatter(ax, points.x[drawn], points.y[drawn], 14)
    ax.set_title(title, loc="left", fontweight="bold", **font(11))
    ax.set_xlabel(x_name, **font(9.5))
    ax.set_ylabel(y_name, **font(9.5))
    ax.grid(color=BASELINE, alpha=0.12)
    ax.locator_params(nbins=5)
    _name_rows(ax, points)
    if points.local_mean is not None:
        ax.plot(*points.local_mean, color=MODEL, lw=2, label=say("local mean"))


def _name_rows(ax: "Axes", points: Points) -> None:
    """Mark a few rows with their labels, which move down where they would overlap."""
    from matplotlib.patheffects import withStroke

    x, y, rows = points.x, points.y, list(points.named)
    ax.scatter(x[rows], y[rows], 22, ERROR, linewidths=0)
    ax.margins(y=0.08)
    height, gap = np.inf, 0.065 * np.ptp(y)
    for row in sorted(rows, key=lambda row: -y[row]):
        height = min(y[row], height - gap)
        leftwards = x[row] > (x.min() + x.max()) / 2
        ax.annotate(
            one_line(points.named[row], 105, 8),
            (x[row], height),
            xytext=(-5 if leftwards else 5, 0),
            textcoords="offset points",  # untranslated
            ha="right" if leftwards else "left",
            va="center",
            color=ERROR,
            path_effects=[withStroke(linewidth=2.5, foreground=PAPER)],
            **font(8),
        )


def _contours(ax: "Axes", contours: dict[float, Curve]) -> None:
    """Draw those that come into view, and keep the view on the rows."""
    right, (low, high) = min(ax.get_xlim()[1], 1.02), ax.get_ylim()
    for (distance, (h, z)), dashes in zip(contours.items(), ("--", "-"), strict=True):
        if z[h <= right].min() < max(-low, high):
            upper, _ = ax.plot(h, z, h, -z, color=ERROR, lw=1, ls=dashes)
            upper.set_label(say("Cook's {distance}", distance=distance))
    ax.set(xlim=(0, right), ylim=(low, high))


def _legend(ax: "Axes") -> None:
    if ax.get_legend_handles_labels()[1]:
        lettering = {"family": font(8)["fontfamily"], "size": 8}
        ax.legend(  # untranslated
            loc="lower right", bbox_to_anchor=(1, 0.98), prop=lettering, frameon=False, borderpad=0
        )


def _notes(n_drawn: int, n: int, n_left_out: int) -> Sequence[str]:
    notes = []
    if n_drawn < n:
        notes.append(say("{drawn:,} of {total:,} rows drawn, with the most extreme", drawn=n_drawn, total=n))
    if n_left_out:
        notes.append(
            say_counted("{n} row with leverage 1 left out", "{n} rows with leverage 1 left out", n_left_out)
        )
    return notes
