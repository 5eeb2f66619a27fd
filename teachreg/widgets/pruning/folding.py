"""The tree as it folds. A branch fades when it goes, and a tree too large for its place closes the gaps."""

from collections.abc import Iterator

from ...language.messages import say
from ...models.tree_pruning import Pruning
from ...scene.markup import Element, Markup, by, during, el
from ...scene.panels import WIDE, Panel, panel, pannable
from ..trees.diagram import ZOOMS, Diagram
from .narration import outlined

FOLDED = 0.13  # the opacity of a branch that has gone
ROOM = (520, 320)  # the tree's place on a laptop, in pixels
MOST_REDRAWN = 25  # a tree with more nodes would not fit if it closed its gaps, so it keeps its layout


def tree_panel(whole: Diagram, pruning: Pruning, opening: bool) -> Panel:
    folded = [subtree.folded for subtree in pruning.subtrees]
    weakest = [*folded[1:], []]
    starts, diagrams = zip(*([(0, whole)] if opening else _layouts(whole, pruning)), strict=True)
    pictures: list[Markup] = []
    for start, end, diagram in zip(starts, [*starts[1:], len(folded)], diagrams, strict=True):
        steps = range(start, end)
        outlines = (_outlines(diagram, folded[step], weakest[step]) for step in steps)
        pictures.append(_picture(diagram, pruning, by("step", outlines, [0, *steps[1:]])))
    caption = by("step", map(outlined, folded, weakest))
    return panel(say("The tree"), by("step", pictures, starts), caption=caption)


def _layouts(diagram: Diagram, pruning: Pruning) -> Iterator[tuple[int, Diagram]]:
    """Each layout, and the step at which it starts. It still holds the branches that fold at that step."""
    yield 0, diagram
    for step in range(2, len(pruning.subtrees)):
        if diagram.width <= ROOM[0] and diagram.height <= ROOM[1]:
            return
        numbers = {k for k in diagram.nodes if k == 1 or pruning.folds_at[k // 2] >= step}
        if len(numbers) <= MOST_REDRAWN:
            diagram = Diagram(diagram.result, WIDE, numbers)
            yield step, diagram


def _picture(diagram: Diagram, pruning: Pruning, outlines: Markup) -> Element:
    """Every split of the whole tree keeps its position among the marks, so that it glides between layouts."""

    def until_folded(number: int, *marks: Markup) -> Element:
        end = pruning.folds_at[number]
        return el("g.glide", *marks, opacity=during(0, end, 1, FOLDED), aria_hidden=during(end, None, "true"))

    splits: list[Markup] = [
        until_folded(k, *diagram.branches(k), diagram.fork(k), diagram.card(2 * k), diagram.card(2 * k + 1))
        if 2 * k in diagram.nodes
        else None
        for k in pruning.folds_at
    ]
    marks = [diagram.card(1), *splits, outlines]
    return pannable(say("The tree"), diagram.width, diagram.height, *marks, zooms=ZOOMS)


def _outlines(diagram: Diagram, folded: list[int], weakest: list[int]) -> Element:
    """The box follows the node that the sentence names, or at the start the first to fold."""
    followed = [*folded, *weakest][:1]
    return el(
        "g",
        *(diagram.outline(k, "error", follow=k in followed) for k in folded),
        *(diagram.outline(k, "error.dashed", follow=k in followed) for k in weakest),
    )
