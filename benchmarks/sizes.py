"""Every feature on 100 to 100,000 rows of 50 features, and every widget saved on its lesson's data."""

from collections.abc import Iterator

from . import browser, peers
from .alone import cost
from .cases import FUNCTIONS, RESULTS, WIDGETS, Case
from .report import Table, ms

ROWS = (100, 5_000, 50_000, 100_000)
SAVED_AS = ("html", "png", "gif")


def kilobytes(size: int) -> str:
    return f"{size / 1000:,.0f} kB"


def by_size(what: str, cases: dict[str, Case], with_bytes: bool = False) -> Table:
    """A time for each number of rows, and then the most memory and bytes that any of them took."""

    def row(name: str, case: Case) -> list[str]:
        costs = [cost(case.setup, case.code, rows) for rows in ROWS if rows <= case.most_rows]
        times = [ms(each.time) for each in costs] + ["–"] * (len(ROWS) - len(costs))
        cells = [name, *times, f"{max(each.peak for each in costs):.0f} MB"]
        return [*cells, kilobytes(max(each.size for each in costs))] if with_bytes else cells

    head = [what, *(f"{rows:,} rows" for rows in ROWS), "most memory"]
    return [*head, "most sent or saved"] if with_bytes else head, (row(*each) for each in cases.items())


def saved(name: str) -> list[str]:
    setup = f"{peers.SETUP}\nw = {browser.WIDGETS[name]}"
    costs = [cost(setup, f'file = w.save("w.{kind}")') for kind in SAVED_AS]
    cells = [f"{ms(each.time)}, {kilobytes(each.size)}" for each in costs]
    return [f"`{name}`", *cells, f"{max(each.peak for each in costs):.0f} MB"]


def tables() -> Iterator[Table]:
    yield by_size("function", FUNCTIONS)
    yield by_size("of a fitted model", RESULTS)
    yield by_size("widget", WIDGETS, with_bytes=True)
    head = ["`save`, on the lesson's data", *(f".{kind}" for kind in SAVED_AS), "most memory"]
    yield head, map(saved, browser.WIDGETS)
