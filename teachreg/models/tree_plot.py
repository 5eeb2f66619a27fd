"""A finished tree as one picture, in the manner of R's rpart.plot."""

from ..data.checks import at_most
from ..language.messages import message, say
from ..language.width import brief, width_of, wrapped
from ..scene.lettering import SMALL, label
from ..scene.markup import Markup, el
from ..scene.picture import Picture
from .tree import DecisionTree
from .tree_drawing import CARD, MAX_NODES, Drawing

WIDTH, LINE = 760, 16  # a small tree spreads to this width, and a large one goes past it
COLOURS = 8  # with more classes than this, a colour no longer tells which is meant


def plot(tree: DecisionTree) -> Picture:
    at_most(
        len(tree.places),
        MAX_NODES,
        message(
            "This tree has {count:,} nodes, which is over the limit of {limit:,} for a picture. "
            "Prune it first, as in tree.prune(0.01).plot()."
        ),
    )
    drawing = Drawing(tree, WIDTH)
    inner = [number for number in drawing.nodes if 2 * number in drawing.nodes]
    marks = [
        *(branch for number in inner for branch in drawing.branches(number)),
        *map(drawing.fork, inner),
        *map(drawing.card, drawing.nodes),
    ]
    title = say(
        "{method}: {formula}, on {rows}",
        method=say("Decision tree"),
        formula=tree.formula,
        rows=tree.design.rows_used,
    )
    heading = label(title, drawing.width / 2, 12, "strong", room=drawing.width)
    top, bottom = 28, 28 + max(drawing.y.values()) + CARD + 12
    key, height = _key(drawing)
    return Picture.of(
        say("{title}: {outcome}", title=title, outcome=tree.outcome),
        drawing.width,
        bottom + height,
        heading,
        el("g", *marks, transform=f"translate(0 {top})"),
        el("g", *key, transform=f"translate(0 {bottom})"),
    )


def _key(drawing: Drawing) -> tuple[list[Markup], float]:
    """How to read a box, and the colour of each class. It gives its height too."""
    classes, target = drawing.design.classes, brief(drawing.design.target.name)
    if classes:
        text = say(
            "A box shows its node's number, its commonest {target} in bold, and its n rows. "
            "The bar under it shows the share of each class.",
            target=target,
        )
    else:
        text = say(
            "A box shows its node's number, its mean {target} in bold, and its n rows. "
            "The deeper its colour, the higher the mean.",
            target=target,
        )
    lines = wrapped(text, drawing.width, SMALL)
    marks: list[Markup] = [
        label(line, 0, LINE * k, "small.muted", "start") for k, line in enumerate(lines, 1)
    ]
    x, y = drawing.width + 0.0, LINE * len(lines)
    for k, name in enumerate(map(brief, classes) if len(classes) <= COLOURS else ()):
        needed = width_of(name, SMALL) + 30
        if x + needed > drawing.width:
            x, y = 0, y + LINE
        marks += [
            el(f"rect.fill.c{k}", x=x, y=y - 6, width=12, height=4),
            label(name, x + 16, y, "small", "start"),
        ]
        x += needed
    return marks, y + 4
