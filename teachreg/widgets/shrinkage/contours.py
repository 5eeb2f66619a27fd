"""For two features: the contours of the SSE, meeting the lasso's diamond or ridge's circle."""

from collections.abc import Iterator

import numpy as np

from ...language.messages import say
from ...language.width import shortened, width_of
from ...models.shrinkage_steps import Contours, Walk
from ...scene.chart import Chart, Span
from ...scene.lettering import SMALL, label
from ...scene.markup import Element, by, el, trail
from ...scene.panels import NARROW, Panel, panel
from .panels import height_of

FAINT = (0.2, 0.4, 0.6, 0.8, 1.0)  # the contours that hold still, on the way from least squares to 0
TOO_FAR = 3  # least squares is left out of view if it is this many times further from 0 than the path goes


def contours_panel(walk: Walk) -> Panel:
    contours, steps = Contours(walk), walk.steps
    betas = np.array([step.beta for step in steps])
    reach = np.abs(betas).max()
    in_view = contours.has_one_minimum and np.abs(contours.centre).max() < TOO_FAR * reach
    names = [say("β of {feature}", feature=shortened(name, 150)) for name in walk.names]
    x_span, y_span = _view(np.vstack([betas, contours.centre]) if in_view else betas, steps[0].length)
    chart = Chart(x_span, y_span, names[0], names[1], NARROW, height_of(walk), square=True)
    x, y = chart.x, chart.y
    still = "".join(chart.line(*contours.through((1 - share) * contours.centre)) for share in FAINT)
    touching = by("step", (chart.line(*contours.through(beta)) for beta in betas))
    picture = chart.picture(
        chart.inside(
            el("path.axis", d=f"M{x.start} {y(0):.1f}H{x.end}M{x(0):.1f} {y.end}V{y.start}"),
            el("path.line.thin.error.ghost", d=still),
            el("g.data", *_region(chart, walk)),
            el("path.line.error", d=touching),
            el("polyline.line.thin.model", points=trail(chart.points(*betas.T))),
        ),
        _least_squares(chart, contours.centre) if in_view else None,
        el("circle.mark.model", r=5.5, transform=by("step", chart.places(*betas.T))),
    )
    if walk.search.method == "lasso":
        caption = say("The fit is the diamond's point with the least SSE.")
    else:
        caption = say("The fit is the circle's point with the least SSE.")
    return panel(say("Contours of the SSE"), picture, caption=caption)


def _view(points: np.ndarray, radius: float) -> tuple[Span, Span]:
    """A square round the points and the middle of the largest region."""
    low = np.minimum(points.min(axis=0) - 0.4 * radius, -0.55 * radius)
    high = np.maximum(points.max(axis=0) + 0.4 * radius, 0.55 * radius)
    (x, y), half = (low + high) / 2, (high - low).max() / 2
    return (x - half, x + half), (y - half, y + half)


def _region(chart: Chart, walk: Walk) -> Iterator[Element]:
    """All the β that are no larger than the fit's."""
    x, y = chart.x(0), chart.y(0)
    radii = [round(y - chart.y(step.length), 1) for step in walk.steps]
    if walk.search.method == "ridge":
        outlines = (f"M{x - r:.1f} {y:.1f}a{r} {r} 0 1 0 {2 * r} 0a{r} {r} 0 1 0 {-2 * r} 0z" for r in radii)
    else:
        outlines = (f"M{x - r:.1f} {y:.1f}l{r} {-r}l{r} {r}l{-r} {r}z" for r in radii)
    d = by("step", outlines)
    yield el("path.fill", d=d, opacity=0.14)
    yield el("path.line", d=d)


def _least_squares(chart: Chart, centre: np.ndarray) -> Element:
    """A cross, named on the side that is away from 0."""
    x, y, name = chart.x(centre[0]), chart.y(centre[1]), say("least squares")
    half = width_of(name, SMALL) / 2
    middle = min(max(x, chart.x.start + half + 3), chart.x.end - half)
    return el(
        "g",
        el("path.line.thin", d=f"M{x - 4:.1f} {y - 4:.1f}l8 8m0 -8l-8 8"),
        label(name, middle, y - 10 if centre[1] > 0 else y + 18, "small.halo"),
    )
