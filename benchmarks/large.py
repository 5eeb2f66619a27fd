"""The default forest on 100,000 rows of 50 features, beside scikit-learn's. Each runs in a new process."""

import argparse
from collections.abc import Iterator

from .alone import cost
from .report import Table, ms, show

ROWS, FEW, DEFAULT = 100_000, 10, 100
# scikit-learn takes only numbers, so it gets the category's codes.
THEIR_SETUP = """from sklearn.ensemble import RandomForestRegressor
y = d.pop("y"); d["region"] = d["region"].cat.codes"""
THEIRS = {"": "all 50, its default", ", max_features=1 / 3": "a third, as ours"}


def forests(full: bool) -> Iterator[list[str]]:
    def row(call: str, trees: int, features: str, setup: str, code: str) -> list[str]:
        time, peak, _ = cost(setup, code, ROWS)
        return [f"`{call}`", str(trees), features, ms(time), f"{peak:,.0f} MB"]

    for trees in (FEW, DEFAULT):
        code = f'tr.random_forest("y ~ .", d, trees={trees})'
        yield row("random_forest", trees, "a third, its default", "", code)
        if trees == FEW or full:
            for option, features in THEIRS.items():
                code = f"RandomForestRegressor({trees}{option}).fit(d, y)"
                yield row("RandomForestRegressor", trees, features, THEIR_SETUP, code)


def tables(full: bool = False) -> Iterator[Table]:
    yield [f"{ROWS:,} × 50", "trees", "features tried at a split", "time", "peak memory"], forests(full)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--full", action="store_true", help=f"also grow scikit-learn's {DEFAULT} trees, which takes minutes"
    )
    show(tables(parser.parse_args().full))
