"""Where the nodes of a tree are drawn, large and small, and where each small tree stands in the forest."""

import math
from functools import cache
from typing import NamedTuple, TypeAlias

from ...models.ensemble_paths import TOP_LEVELS, Top

WIDTH, HEIGHT = 270, 290
ROOT, CHILDREN, LOWEST = 11, 47, 108  # heights in the newest tree
ANSWER = 133  # the height of its prediction
FOREST = 153  # where the small trees begin
LARGEST = 67  # a small tree's cell
SLIMMEST = 0.1  # of a node's width, for a child with next to no rows
SHORTEST = 0.25  # the length of its branch; one with all the rows is longer by 1

Shape: TypeAlias = dict[int, tuple[float, float]]  # each node's place: across, from 0 to 1, and down


def depth_of(number: int) -> int:
    return number.bit_length() - 1


def shape_of(top: Top) -> Shape:
    """The child with more rows gets more room and a longer branch, so that unlike trees look unlike."""
    boxes = {1: (0.0, 1.0, 0.0)}
    for number, rows in top.rows.items():
        if 2 * number in top.rows:
            (left, right, down), share = boxes[number], top.rows[2 * number] / rows
            cut = left + (SLIMMEST + (1 - 2 * SLIMMEST) * share) * (right - left)
            boxes[2 * number] = left, cut, down + SHORTEST + share
            boxes[2 * number + 1] = cut, right, down + SHORTEST + 1 - share
    return {number: ((left + right) / 2, down) for number, (left, right, down) in boxes.items()}


def large_places(shape: Shape) -> dict[int, tuple[int, int]]:
    """In pixels. The root's children are level, to hold their questions, and the rest hangs below them."""
    below = {k: down - shape[_ancestor(k, 1)][1] for k, (_, down) in shape.items() if depth_of(k) > 1}
    start, lowest = CHILDREN + 12, max(below.values(), default=1)
    heights = {1: ROOT, 2: CHILDREN, 3: CHILDREN}
    heights |= {k: round(start + (LOWEST - start) * down / lowest) for k, down in below.items()}
    return {k: (round(4 + (WIDTH - 8) * across), heights[k]) for k, (across, _) in shape.items()}


def small_places(shape: Shape, levels: int) -> Shape:
    """Some levels, as shares of a cell."""
    shown = {k: place for k, place in shape.items() if depth_of(k) <= levels}
    lowest = max(down for _, down in shown.values()) or 1
    return {k: (0.1 + 0.8 * across, 0.12 + 0.76 * down / lowest) for k, (across, down) in shown.items()}


@cache
def _ancestor(number: int, depth: int) -> int:
    """Halving a node's number gives its parent. A node above this depth stands for itself."""
    return number // 2 ** max(0, depth_of(number) - depth)


@cache
def route(end: int, levels: int) -> tuple[int, ...]:
    """The nodes from the root towards `end`, as far as these levels go."""
    return tuple(_ancestor(end, depth) for depth in range(min(levels, depth_of(end)) + 1))


def branches(points: dict[int, str]) -> str:
    forks = (f"M{points[2 * k]} {points[k]} {points[2 * k + 1]}" for k in points if 2 * k in points)
    return "".join(forks) or f"M{points[1]}v8"  # a tree that is only a root


class Grid(NamedTuple):
    """The largest square cells in which all the trees fit under the newest."""

    columns: int
    cell: float

    @classmethod
    def holding(cls, trees: int) -> "Grid":
        def cell(columns: int) -> float:
            return min(LARGEST, (WIDTH - 2) / columns, (HEIGHT - FOREST - 1) / math.ceil(trees / columns))

        columns = max(range(trees, 0, -1), key=cell)
        return cls(columns, cell(columns))

    @property
    def levels(self) -> int:
        """As many as can be told apart at this size."""
        if self.cell >= 34:
            return TOP_LEVELS
        return 3 if self.cell >= 13 else 2

    def corner(self, k: int) -> tuple[float, float]:
        row, column = divmod(k, self.columns)
        return (WIDTH - self.columns * self.cell) / 2 + column * self.cell, FOREST + row * self.cell
