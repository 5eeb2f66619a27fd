"""The main picture: the newest tree with the observation's path lit, above the forest that it joins."""

import math
from collections.abc import Sequence

from ...language.messages import say
from ...language.width import brief, shortened, width_of
from ...models.ensemble_members import SINGLE_TREES
from ...models.ensemble_paths import TOP_LEVELS, Observation, Top
from ...models.ensemble_result import Trees
from ...models.tree_conditions import Condition
from ...scene.lettering import SMALL, label, spread
from ...scene.markup import Markup, by, el, trail
from ...scene.panels import Panel, panel, picture
from ..trees.conditions import rule
from .observation import ROW, target_format
from .shapes import (
    ANSWER,
    CHILDREN,
    FOREST,
    HEIGHT,
    LOWEST,
    ROOT,
    WIDTH,
    Grid,
    Shape,
    branches,
    depth_of,
    large_places,
    route,
    shape_of,
    small_places,
)

QUESTION = 122  # the room for each of the root's children's questions
GLYPH = 100  # a small tree is drawn in a square of this side, and scaled down


def _centre(x: float, width: float) -> float:
    """As near x as a card of this width can be."""
    return min(max(x, width / 2 + 1), WIDTH - width / 2 - 1)


def _card(
    texts: Sequence[str], wanted: Sequence[float], y: float, look: str = "", edge: str = "card"
) -> Markup:
    """A label in a box, at each step."""
    widths = [_card_width(text) for text in texts]
    places = [f"translate({_centre(x, width):.0f} {y})" for x, width in zip(wanted, widths, strict=True)]
    left = by("step", [-width / 2 for width in widths])
    box = el(f"rect.{edge}", x=left, y=-9, width=by("step", widths), height=18, rx=5)
    words = label(by("step", texts), 0, 4, f"small.{look}".rstrip("."))
    return el("g.glide", box, words, transform=by("step", places))


def _card_width(text: str) -> int:
    return 2 * math.ceil(width_of(text, SMALL) / 2) + 8 if text else 0


class Newest:
    """One tree at each step. Only its top levels are drawn."""

    def __init__(self, tops: Sequence[Top], shapes: Sequence[Shape]) -> None:
        self.tops, places = tops, [large_places(shape) for shape in shapes]
        self.x = [{k: x for k, (x, _) in tree.items()} for tree in places]
        self.points = [{k: f"{x} {y}" for k, (x, y) in tree.items()} for tree in places]

    def shape(self) -> Markup:
        leaves, stubs = [], []
        for top, points in zip(self.tops, self.points, strict=True):
            leaves.append("".join(f"M{points[k]}h0" for k in top.leaves))
            going_on = (k for k in points if depth_of(k) == TOP_LEVELS and k not in top.leaves)
            stubs.append("".join(f"M{points[k]}m-3 9l3-9 3 9" for k in going_on))
        return el(
            "g",
            el("path.line.thin.model.ghost", d=by("step", stubs)),
            el("path.line.thin.model", d=by("step", map(branches, self.points))),
            el("path.dots.footprints.model", d=by("step", leaves)),
        )

    def path(self, observation: Observation, answers: Sequence[str]) -> Markup:
        """Solid through the levels that are drawn, and dotted from there to the prediction."""
        lit, onward, ends = [], [], []
        for points, x, end in zip(self.points, self.x, observation.reached.tolist(), strict=True):
            lit.append("M" + "L".join(points[k] for k in route(end, TOP_LEVELS)))
            onward.append(f"M{points[end]}V{ANSWER}")
            ends.append(x[end])
        return el(
            "g",
            el("path.line.thick.yours", d=by("step", lit)),
            el("path.line.dotted.yours", d=by("step", onward)),
            _card(answers, ends, ANSWER, "yours", "ring.yours"),
        )

    def questions(self) -> Markup:
        first, left, right = self._asked(1, WIDTH - 90), self._asked(2, QUESTION), self._asked(3, QUESTION)
        places = []
        for x, *texts in zip(self.x, left, right, strict=True):
            halves = [_card_width(text) / 2 for text in texts]
            wanted: list[float] = [x.get(2, 0), x.get(3, WIDTH)]
            places.append(spread(wanted, halves[0] + 1, WIDTH - halves[1] - 1, sum(halves) + 3))
        middle = WIDTH / 2
        beside = [_card_width(text) / 2 + 5 for text in first]
        yes, no = (by("step", [word if text else "" for text in first]) for word in (say("yes"), say("no")))
        return el(
            "g",
            label(yes, by("step", [middle - gap for gap in beside]), ROOT + 4, "small.muted", "end"),
            label(no, by("step", [middle + gap for gap in beside]), ROOT + 4, "small.muted", "start"),
            _card(first, [middle] * len(first), ROOT),
            _card(left, [x for x, _ in places], CHILDREN),
            _card(right, [x for _, x in places], CHILDREN),
        )

    def _asked(self, number: int, room: float) -> list[str]:
        questions = (top.questions.get(number) for top in self.tops)
        return [_fitted(question, room) if question else "" for question in questions]


def _fitted(question: Condition, room: float) -> str:
    """The feature's name gives way first, so that the sign and the value can still be read."""
    text, name = rule(question), brief(question.feature.name)
    if width_of(text, SMALL) > room and text.startswith(name):
        rest = text.removeprefix(name)
        text = shortened(name, max(room - width_of(rest, SMALL), room / 3), SMALL) + rest
    return shortened(text, room, SMALL)


def _grove(shapes: Sequence[Shape], first: int, observations: Sequence[Observation]) -> Markup:
    """Small trees, one more at each step from `first`. Each flies from the newest tree to its own cell."""
    grid = Grid.holding(len(shapes))
    corners, scale = [grid.corner(k) for k in range(len(shapes))], grid.cell / GLYPH
    trees = [small_places(shape, grid.levels) for shape in shapes]
    large = f"translate(0 0) scale({WIDTH / GLYPH} {LOWEST / GLYPH})"
    glyphs = []
    for step, (tree, (x, y)) in enumerate(zip(trees, corners, strict=True), first):
        d = branches({k: f"{GLYPH * across:.0f} {GLYPH * down:.0f}" for k, (across, down) in tree.items()})
        waiting = el("path.glide", d=d, transform=large, opacity=0)
        landed = el("path.glide", d=d, transform=f"translate({x:.1f} {y:.1f}) scale({scale:.3f})", opacity=1)
        glyphs.append(by("step", [None, waiting, landed], [0, max(step - 1, first), step]))

    def routes(observation: Observation) -> Markup:
        lit = [""] * first
        for tree, (x, y), end in zip(trees, corners, observation.reached[first:].tolist(), strict=False):
            turns = (tree[k] for k in route(end, grid.levels))
            lit.append("M" + " ".join(f"{x + grid.cell * a:.1f} {y + grid.cell * b:.1f}" for a, b in turns))
        return trail(lit)

    middles = [f"M{x + grid.cell / 2:.1f} {y + grid.cell / 2:.1f}h0" for x, y in corners]
    newest = [f"translate({x:.1f} {y:.1f})" for x, y in corners]
    frame = by("step", newest[:1] * first + newest)
    pen = {"fill": "none", "stroke": "currentColor", "stroke_linejoin": "round"}
    line = min(1.1, 0.5 + grid.cell / 60)
    return el(
        "g",
        el("path.dots.pale", d="".join(middles), style="stroke-width:2.5px"),
        # Paper hides the specks of the cells that are taken.
        el("path.blank", d=by("step", [""] * first + [_taken(grid, k) for k in range(len(shapes))])),
        el("rect.wash.yours.glide", width=grid.cell, height=grid.cell, rx=grid.cell / 8, transform=frame),
        el("g.model", *glyphs, stroke_width=line / scale, opacity=0.8, **pen),
        el("path.yours", d=by(ROW, map(routes, observations)), stroke_width=1.9 * line, **pen),
    )


def _taken(grid: Grid, newest: int) -> str:
    """The outline of the cells up to the newest."""
    x, y = grid.corner(newest)
    return f"M0 {FOREST}H{WIDTH}V{y:.0f}H{x + grid.cell:.0f}v{grid.cell:.0f}H0z"


def _answers(result: Trees, observation: Observation) -> list[str]:
    write = target_format(result)

    def answer(step: int, value: float) -> str:
        if result.boosted and step >= SINGLE_TREES:
            return say("predicts a residual of {value}", value=write(value))
        return say("predicts {value}", value=write(value))

    return [answer(*each) for each in enumerate(observation.each.tolist())]


def _class_answers(result: Trees, observation: Observation) -> list[str]:
    names = [shortened(name, 130, SMALL) for name in result.design.classes]

    def answer(step: int, values: list[float]) -> str:
        name = names[values.index(max(values))]
        if not result.boosted or step < SINGLE_TREES:
            return say("votes for {label}", label=name)
        return say("adds most to {label}", label=name) if any(values) else say("changes no score")

    return [answer(*each) for each in enumerate(observation.each.tolist())]


def forest_panel(result: Trees, tops: Sequence[Top], observations: Sequence[Observation]) -> Panel:
    shapes = [shape_of(top) for top in tops]
    newest = Newest(tops, shapes)
    answers = _class_answers if result.design.classes else _answers
    paths = [newest.path(observation, answers(result, observation)) for observation in observations]
    names = [say("Single tree {number}", number=k) for k in range(1, SINGLE_TREES + 1)]
    trees = len(result.members)
    names += [say("Tree {number} of {trees}", number=k, trees=trees) for k in range(1, trees + 1)]
    groves = [
        _grove(shapes[:SINGLE_TREES], 0, observations),
        _grove(shapes[SINGLE_TREES:], SINGLE_TREES, observations),
    ]
    marks = [
        by("step", groves, [0, SINGLE_TREES]),
        el("path.grid", d=f"M0 {FOREST - 5}H{WIDTH}"),
        newest.shape(),
        by(ROW, paths),
        newest.questions(),
    ]
    caption = say("Its top levels, and the observation's path")
    return panel(by("step", names), picture(WIDTH, HEIGHT, *marks), caption=caption)
