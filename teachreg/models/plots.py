"""Still plots in matplotlib: a linear model's residuals, and every pair of columns."""

import unicodedata
from typing import TYPE_CHECKING, Any

import numpy as np

from ..data.design import INTERCEPT
from ..errors import InputError
from ..language.messages import series
from ..language.numbers import dates, fixed, num

if TYPE_CHECKING:
    from .correlations import Correlations
    from .linear import LinearModel

DATA, MODEL, BASELINE, ERROR = "#2f6fb3", "#c2500a", "#66707d", "#b02a72"
MAX_POINTS = 2_000  # drawn in one panel
MAX_COLUMNS = 12
# Matplotlib's own font has no Chinese, Japanese or Korean. These come with Linux, macOS and Windows.
CJK_FONTS = ["Noto Sans CJK SC", "Noto Sans CJK JP", "WenQuanYi Zen Hei", "PingFang SC", "Arial Unicode MS"]
CJK_FONTS += ["Microsoft YaHei"]


def diagnostics(model: "LinearModel", axes: Any = None) -> np.ndarray:
    """R's plot(lm): residuals against fitted values, normal Q-Q, scale-location, and leverage."""
    from scipy.special import ndtri

    if not model.sse:
        telling = [name for name, value in model.coef.items() if value and name != INTERCEPT]
        raise InputError(
            f"The fit is exact, so there are no residuals to plot: the target can be worked out from "
            f"{series(telling)}. Leave out any feature that gives the answer away."
        )
    axes = _grid(axes, 2, 8.6, 6.6)
    # A row with leverage 1 fixes its own fitted value, so its residual says nothing. R leaves it out too.
    columns = model.fitted, model.residuals, model.leverage, model.standardised_residuals, model.cooks
    free = columns[-1].notna().to_numpy()
    fitted, residual, h, z, cook = (values.to_numpy()[free] for values in columns)
    n, p, labels = len(h), len(model.coef), columns[0].index[free]
    a = 3 / 8 if n <= 10 else 1 / 2  # R's ppoints()
    normal = ndtri((z.argsort().argsort() + 1 - a) / (n + 1 - 2 * a))
    drawn = _sample(n, np.maximum(np.abs(z) / np.abs(z).max(), cook / (cook.max() or 1)))
    across, standard = f"Fitted {_short(model.design.target.name, 36)}", "Standardised residual"
    panels = [
        ("Residuals vs fitted", across, "Residual", fitted, residual, np.abs(residual)),
        ("Normal Q–Q", "Normal quantile", standard, normal, z, np.abs(z)),
        ("Scale–location", across, "√|standardised residual|", fitted, np.sqrt(np.abs(z)), np.abs(z)),
        ("Residuals vs leverage", "Leverage", standard, h, z, cook),
    ]
    for ax, (title, x_name, y_name, x, y, oddness) in zip(axes.flat, panels, strict=True):
        _scatter(ax, x[drawn], y[drawn], 14)
        if x is fitted and model.design.target.dated:
            ax.xaxis.set_major_formatter(lambda day, _: dates(float(np.ptp(fitted)))(day))
            ax.tick_params("x", labelrotation=20)
        ax.set_title(title, loc="left", fontsize=11, fontweight="bold")
        ax.set_xlabel(x_name, **_text(9.5))
        ax.set_ylabel(y_name, **_text(9.5))
        ax.grid(color=BASELINE, alpha=0.12)
        ax.locator_params(nbins=5)
        _name_points(ax, x, y, labels, np.argsort(-oddness, kind="stable")[:3])
    versus, qq, spread, pull = axes.flat
    for ax, y in ((versus, residual), (spread, np.sqrt(np.abs(z)))):
        _trend(ax, fitted, y)
    for ax in (versus, pull):
        ax.axhline(0, color=BASELINE, lw=1, ls=":")
    low, high = np.quantile(z, [0.25, 0.75])
    qq.axline((ndtri(0.25), low), (ndtri(0.75), high), color=BASELINE, lw=1.2, ls="--")
    _cook_contours(pull, p)
    for ax in (ax for ax in axes.flat if ax.get_legend_handles_labels()[1]):
        ax.legend(loc="lower right", bbox_to_anchor=(1, 0.98), fontsize=8, frameon=False, borderpad=0)
    notes = [f"{len(drawn):,} of {n:,} rows drawn, with the most extreme"] * (len(drawn) < n)
    notes += [f"{model.n - n:,} with leverage 1 left out"] * (n < model.n)
    qq.text(0.98, 0.03, "\n".join(notes), transform=qq.transAxes, ha="right", color=BASELINE, **_text(8))
    return axes


def pairs(correlations: "Correlations", axes: Any = None) -> np.ndarray:
    """R's pairs(): scatter plots below the diagonal, histograms on it, and correlations above it."""
    first, *others = correlations.matrix
    closest = correlations.matrix.loc[others, first].abs().nlargest(MAX_COLUMNS - 1).index
    data = correlations.data[[first, *(name for name in others if name in closest)]]
    matrix, k = correlations.matrix.loc[data.columns, data.columns], data.shape[1]
    side = min(max(1.2 + 1.5 * k, 4.2), 11)
    axes, drawn = _grid(axes, k, side, side), _sample(len(data))
    columns, size = [data[name].to_numpy() for name in data], 9 if k <= 7 else 7.5
    for (i, j), ax in np.ndenumerate(axes):
        x, y, r = columns[j], columns[i], matrix.iloc[i, j]
        if i < j:
            ax.set(xticks=[], yticks=[], facecolor=(DATA if r > 0 else MODEL, 0.03 + 0.4 * abs(r)))
            ax.spines[:].set_visible(False)
            ax.text(0.5, 0.5, fixed(r, 2), ha="center", va="center", **_text(size * (1 + 0.6 * abs(r))))
            continue
        ax.set_xlim(_span(x))
        if i > j:
            _scatter(ax, x[drawn], y[drawn], 36 / k)
            ax.set_ylim(_span(y))
        else:
            counts, edges = np.histogram(x - x.min(), 16)
            ax.stairs(counts, edges + x.min(), fill=True, color=DATA, alpha=0.55)
            ax.set_ylim(0, 1.6 * counts.max())
            name = _lines(data.columns[i], int(92 * side / (k + 0.7) / size))
            ax.text(0.5, 0.97, name, transform=ax.transAxes, ha="center", va="top", **_text(size))
            _frame(ax)
        x_dated, y_dated = (data.columns[place] in correlations.dated for place in (j, i))
        ax.set_xticks(*_ticks(x, x_dated) if i == k - 1 else [[]])
        ax.set_yticks(*_ticks(y, y_dated) if j == 0 < i else [[]])
        ax.tick_params(labelsize=size - 1)
        ax.tick_params("x", labelrotation=90 if k > 5 or x_dated else 0)
    notes = correlations.notes if correlations.n_dropped or correlations.skipped else []
    if k < len(correlations.matrix):
        notes.append(f"Of {len(correlations.matrix)} columns, these {k - 1} correlate most with {first}")
    if len(drawn) < len(data):
        notes.append(f"{len(drawn):,} of {len(data):,} rows drawn; correlations and histograms use all")
    if notes:
        lines = "\n".join(_lines(note, int(15 * side)) for note in notes)
        axes[0, 0].set_title(" \n" * lines.count("\n") + " ", fontsize=8)  # room: they are wider than a panel
        place = {"xycoords": "axes fraction", "xytext": (0, 6), "textcoords": "offset points"}
        axes[0, 0].annotate(lines, (0, 1), color=BASELINE, in_layout=False, **place, **_text(8))
    return axes


def _grid(axes: Any, k: int, width: float, height: float) -> np.ndarray:
    if axes is None:
        import matplotlib.pyplot as plt

        return plt.subplots(k, k, figsize=(width, height), layout="constrained", squeeze=False)[1]
    if np.size(axes) != k * k:
        raise InputError(f"This plot needs {k * k} Axes, not {np.size(axes)}. Use plt.subplots({k}, {k})[1].")
    return np.reshape(axes, (k, k))


def _sample(n: int, oddness: np.ndarray | None = None) -> np.ndarray:
    """The rows to draw: all of a few; of many, the oddest and a fixed random choice of the rest."""
    draw = np.random.default_rng(0).random(n)
    if oddness is not None:
        draw[np.argsort(oddness)[-MAX_POINTS // 40 :]] = -1
    return np.sort(np.argsort(draw)[:MAX_POINTS])


def _frame(ax: Any) -> None:
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[:].set_color((BASELINE, 0.5))
    ax.tick_params(color=BASELINE, labelsize=8.5, length=2.5)


def _scatter(ax: Any, x: np.ndarray, y: np.ndarray, size: float) -> None:
    ax.scatter(x, y, size, DATA, alpha=0.55 if len(x) < 600 else 0.3, linewidths=0)
    _frame(ax)


def _trend(ax: Any, x: np.ndarray, y: np.ndarray) -> None:
    """A mean of the rows nearby, weighted by a bell curve: a bend is a pattern that the model missed."""
    if len(x) >= 15 and np.ptp(x) > 1e-9 * np.ptp(y):
        at, reach = np.quantile(x, np.linspace(0.02, 0.98, 40)), x.std() * len(x) ** -0.2
        distances = (((x - place) / reach) ** 2 / 2 for place in at)
        means = [np.average(y, weights=np.exp(away.min() - away)) for away in distances]
        ax.plot(at, means, color=MODEL, lw=2, label="local mean")


def _cook_contours(ax: Any, p: int) -> None:
    """Cook's distance is z²h / p(1 − h). A row beyond a contour moves the whole fit."""
    right, (low, high) = min(ax.get_xlim()[1], 1.02), ax.get_ylim()
    h = np.linspace(right / 500, min(right, 1), 200)
    for distance, dashes in ((0.5, "--"), (1, "-")):
        z = np.sqrt(distance * p * (1 - h) / h)
        if z[-1] < max(-low, high):
            ax.plot(h, z, h, -z, color=ERROR, lw=1, ls=dashes)[0].set_label(f"Cook's {distance}")
    ax.set(xlim=(0, right), ylim=(low, high))


def _name_points(ax: Any, x: np.ndarray, y: np.ndarray, labels: Any, rows: np.ndarray) -> None:
    """Mark a few rows with their labels, which move down where they would overlap."""
    from matplotlib.patheffects import withStroke

    ax.scatter(x[rows], y[rows], 22, ERROR, linewidths=0)
    ax.margins(y=0.08)
    style = _text(8) | {"color": ERROR, "path_effects": [withStroke(linewidth=2.5, foreground="white")]}
    height, gap = np.inf, 0.065 * np.ptp(y)
    for row in rows[np.argsort(-y[rows])]:
        height, left = min(y[row], height - gap), x[row] > (x.min() + x.max()) / 2
        place = {"xytext": (-5 if left else 5, 0), "ha": "right" if left else "left", "va": "center"}
        name = _short(f"line {labels[row]}" if labels.name == "line" else str(labels[row]), 22)
        ax.annotate(name, (x[row], height), textcoords="offset points", **place, **style)


def _span(x: np.ndarray) -> tuple[float, float]:
    return x.min() - 0.06 * np.ptp(x), x.max() + 0.06 * np.ptp(x)


def _ticks(x: np.ndarray, dated: bool) -> tuple[list[float], list[str]]:
    """Two or three round values, written in full: a panel has no room for an offset such as +1e9."""
    from matplotlib.ticker import MaxNLocator

    low, high = _span(x)
    if dated:
        return [x.min(), x.max()], [dates(float(np.ptp(x)))(day) for day in (x.min(), x.max())]
    ticks = [t for t in MaxNLocator(3, steps=[1, 2, 5, 10]).tick_values(low, high) if low <= t <= high]
    ticks = [tick * (abs(tick) > 1e-9 * np.ptp(x)) for tick in ticks[:: 1 + (len(ticks) > 3)]]
    digits = 3 + int(np.log10(max(1, np.abs(x).max() / np.ptp(x))))
    return ticks, [num(tick, digits).replace(",", "") for tick in ticks]  # a year has no comma


def _text(size: float) -> dict[str, Any]:
    """Options that show any label as it is: a $ starts no mathematics, and Chinese finds a font."""
    from matplotlib import font_manager, rcParams

    installed = {font.name for font in font_manager.fontManager.ttflist}
    family = [*rcParams["font.family"], *[name for name in CJK_FONTS if name in installed][:1]]
    return {"fontsize": size, "fontfamily": family, "parse_math": False, "usetex": False}


def _fitting(text: str, width: int) -> int:
    """How many of the characters fit in the room of `width` ordinary letters."""
    room = [1.8 if unicodedata.east_asian_width(c) in "WF" else 1.25 if c.isupper() else 1 for c in text]
    return int((np.cumsum(room) <= width).sum())


def _short(text: str, width: int) -> str:
    """Cut out the middle of a long name: similar names tend to differ at the end."""
    text = " ".join(text.split())
    if _fitting(text, width) == len(text):
        return text
    tail = _fitting(text[::-1], width // 3)
    return text[: _fitting(text, width - width // 3 - 2)] + "…" + text[len(text) - tail :]


def _lines(text: str, width: int) -> str:
    """A name on one line, or two."""
    text = " ".join(text.split())
    if (end := _fitting(text, width)) == len(text):
        return text
    end = max(text.rfind(" ", end // 2, end), text.rfind("_", end // 2, end)) + 1 or end
    return f"{text[:end].rstrip()}\n{_short(text[end:], width)}"
