"""Which features the best model of each size has, and which forward selection has: a column a size."""

from ....language.messages import say
from ....language.width import width_of
from ....models.best_subset import BestSubsets
from ....scene.lettering import SMALL, label
from ....scene.markup import Markup, by, during, el
from ....scene.panels import WIDE, Panel, panel, picture

HEIGHT, TOP, BOTTOM = 305, 22, 32  # the key goes above the rows, and the sizes below
NAME_ROOM, LARGEST_CELL = 110, 84


class Grid:
    def __init__(self, result: BestSubsets) -> None:
        self.names, self.sizes = result.design.term_names, range(1, max(len(result.sizes), 2))
        room = min(max(width_of(name, SMALL) for name in self.names), NAME_ROOM) + 8
        self.across = min((WIDE - 2 - room) / len(self.sizes), LARGEST_CELL)
        self.down = min((HEIGHT - TOP - BOTTOM) / len(self.names), LARGEST_CELL)
        self.left = room + (WIDE - 2 - room - self.across * len(self.sizes)) / 2
        self.right, self.bottom = self.x(self.sizes[-1] + 0.5), self.y(len(self.names) - 0.5)
        self.radius = min(0.42 * min(self.across, self.down), 10)

    def x(self, size: float) -> float:
        return self.left + (size - 0.5) * self.across

    def y(self, term: float) -> float:
        return TOP + (term + 0.5) * self.down

    def frame(self) -> Markup:
        rules = "".join(f"M{self.left:.1f} {self.y(k):.1f}H{self.right:.1f}" for k in range(len(self.names)))
        numbered = self.sizes if self.across > 15 else self.sizes[1::2]
        return el(
            "g",
            el("path.grid", d=rules),
            *(
                label(name, self.left - 6, self.y(k) + 4, "small", "end", NAME_ROOM)
                for k, name in enumerate(self.names)
            ),
            *(label(str(size), self.x(size), self.bottom + 12, "small.muted") for size in numbered),
            label(say("number of features"), (self.left + self.right) / 2, self.bottom + 28),
        )

    def band(self, look: str, **attributes: Markup) -> Markup:
        """Behind a column, once it is moved there."""
        box = {"x": -self.across / 2, "y": TOP, "width": self.across, "height": self.bottom - TOP}
        return el(f"rect.{look}", **box, rx=4, **attributes)

    def at(self, size: int) -> str:
        return f"translate({self.x(size):.1f})"


def members(result: BestSubsets) -> Panel:
    grid, last, chosen = Grid(result), len(result.sizes), len(result.final.model)
    cursor = grid.band("shade.glide", transform=by("step", map(grid.at, [1, *grid.sizes])))
    winner = grid.band("wash.chosen", transform=grid.at(chosen)) if chosen else None
    columns = [during(size, None, _column(result, grid, size)) for size in range(1, last)]
    marks = [during(1, last, cursor), during(last, None, winner), grid.frame(), *columns, _key()]
    return panel(say("The best model of each size"), picture(WIDE, HEIGHT, *marks))


def _column(result: BestSubsets, grid: Grid, size: int) -> Markup:
    best, is_final = result.best[size].model, result.best[size] is result.final
    greedy = result.forward[size].model if size < len(result.forward) else frozenset()
    dots = el("g", *(_dot(grid.radius, 0, grid.y(term)) for term in sorted(best)))
    look = during(len(result.sizes), None, "tr-chosen", "tr-model") if is_final else "tr-model"
    return el(
        "g",
        el(
            "g.appear",
            *(_ring(grid.radius, 0, grid.y(term)) for term in sorted(greedy)),
            el("g", dots, **{"class": look}),
        ),
        transform=grid.at(size),
        data_link=f"round{size}",
    )


def _dot(radius: float, x: float, y: float) -> Markup:
    return el("circle.fill", cx=x, cy=y, r=0.64 * radius)


def _ring(radius: float, x: float, y: float) -> Markup:
    return el("circle.line.thin.baseline", cx=x, cy=y, r=radius)


def _key() -> Markup:
    best, greedy = say("in the best model"), say("in forward selection's")
    second = width_of(best, SMALL) + 32
    start = (WIDE - second - 16 - width_of(greedy, SMALL)) / 2
    return el(
        "g",
        el("g.model", _dot(7, start + 6, 9), label(best, start + 16, 13, "small", "start")),
        _ring(6, start + second + 6, 9),
        label(greedy, start + second + 16, 13, "small.baseline", "start"),
    )
