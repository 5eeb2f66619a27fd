"""Clocks, and the cells of the tables."""

import statistics
import time
from collections.abc import Callable, Iterable

Table = tuple[list[str], Iterable[list[str]]]
RACE = ["what", "teachreg", "peer", "its time", "ratio", "target", "met"]


def median_time(work: Callable[[], object], runs: int = 5) -> float:
    """In milliseconds."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def ms(time: float) -> str:
    return f"{time / 1000:.3g} s" if time >= 1000 else f"{time:.1f} ms" if time < 20 else f"{time:.0f} ms"


def race(
    what: str, ours: float, peer: str, theirs: float, target: float, unit: Callable[[float], str] = ms
) -> list[str]:
    """`target` is the least ratio of their time to ours."""
    ratio = theirs / ours
    return [
        what,
        unit(ours),
        peer,
        unit(theirs),
        f"{ratio:.3g}x",
        f"{target:g}x",
        "yes" if ratio >= target else "**no**",
    ]


def show(tables: Iterable[Table]) -> None:
    """Print each as Markdown, a row as soon as it is measured."""
    for head, rows in tables:
        print("", f"| {' | '.join(head)} |", "|---" * len(head) + "|", sep="\n", flush=True)
        for row in rows:
            print(f"| {' | '.join(row)} |", flush=True)
