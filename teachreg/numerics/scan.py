"""Running sums along the sorted lines of one level, which give every cut on a number."""

from collections.abc import Iterator

import numpy as np

from .cuts import Counts, NumberCuts
from .nodes import GAP
from .runs import Runs
from .sample import Sample
from .sorting import blocks


class Scan:
    def __init__(
        self, sample: Sample, nodes: np.ndarray, sizes: np.ndarray, residual: np.ndarray, unit: np.ndarray
    ) -> None:
        """The `nodes` are in the lines' order. `residual` [row of Y, draw] is in its node's `unit`."""
        self.sample, self.features = sample, sample.features
        self.nodes, self.runs, self.residual, self.unit = nodes, Runs(sizes), residual, unit

    def cuts(self, offered: np.ndarray) -> Iterator[NumberCuts]:
        """The cuts on the numbers that are `offered` [feature, node], a few lines at a time."""
        wanted = offered.take(self.nodes, axis=1)
        if self.features.categories:
            wanted = wanted.take(self.features.numbers, axis=0)
        if count := np.count_nonzero(wanted):
            chosen = EveryLine(self) if count == wanted.size else SomeLines(self, wanted)
            unit = chosen.runs.spread(self.unit[chosen.which])
            counts = Counts.after_each_row(chosen.runs) if self.sample.copies is None else None
            for block in blocks(len(chosen.line), chosen.runs.length * len(self.residual)):
                yield self._cuts(chosen, block, unit, counts)

    def _cuts(
        self, chosen: "EveryLine | SomeLines", block: slice, unit: np.ndarray, counts: Counts | None
    ) -> NumberCuts:
        runs, draws, parts_values = chosen.runs, chosen.draws(block), chosen.real(block)
        copies = None if self.sample.copies is None else self.sample.copies.take(draws)
        residual, gaps = self.residual.take(draws, axis=1), False
        if (ranks := self.sample.ranks) is not None:
            rank = chosen.look_up(ranks, block, draws)
            differs = np.zeros(rank.shape, bool)
            np.not_equal(rank[:, :-1], rank[:, 1:], out=differs[:, :-1])
            parts_values = differs if parts_values is True else differs & parts_values
            if gaps := self.features.has_gaps and rank.min() == GAP:
                present = rank != GAP
                copies = present.astype(np.int32) if copies is None else copies * present
                residual *= present
        if counts is None or gaps:
            counts = Counts.after_each_row(runs, copies, alike=not gaps)
        left_sum = runs.running_sum(residual, alike=not gaps).astype(float)
        left_sum *= unit
        if gaps:  # the rows that have the feature have a mean of their own
            mean = left_sum.take(runs.lasts, axis=-1) / np.maximum(counts.left.take(runs.lasts, axis=-1), 1)
            left_sum -= counts.left * runs.spread(mean)
        return NumberCuts(
            self.features,
            feature=self.features.numbers.take(chosen.line[block]),
            node=self.nodes[chosen.which],
            runs=runs,
            n=counts,
            left_sum=left_sum,
            parts_values=parts_values,
            draws=draws,
            copies=1 if copies is None else copies,
            rows=self.sample.rows,
        )


class EveryLine:
    """The sorted lines as they are, for when every node wants every number."""

    def __init__(self, scan: Scan) -> None:
        self._lines, self.which, self.runs = scan.sample.sorted.lines, slice(None), scan.runs
        self.line = np.arange(len(self._lines))[:, None].repeat(len(scan.nodes), axis=1)

    def draws(self, block: slice) -> np.ndarray:
        return self._lines[block]

    def real(self, block: slice) -> np.ndarray | bool:
        return True

    def look_up(self, table: np.ndarray, block: slice, draws: np.ndarray) -> np.ndarray:
        """Each draw's entry in a table [line, draw]."""
        own = table[block]
        return own.take(draws + own.shape[1] * np.arange(len(own))[:, None] if len(own) > 1 else draws)


class SomeLines:
    """New lines, of which the k-th holds each node's k-th `wanted` number, or padding if it wants fewer."""

    def __init__(self, scan: Scan, wanted: np.ndarray) -> None:
        self._lines, each = scan.sample.sorted.lines, wanted.sum(axis=0, dtype=np.int32)
        (self.which,) = each.nonzero()
        each, self.runs = each.take(self.which), Runs(scan.runs.sizes.take(self.which))
        (cell,) = wanted.T.ravel().nonzero()
        line, shape = cell - cell // len(wanted) * len(wanted), (len(each), each.max())
        self._real = None
        if len(line) < shape[0] * shape[1]:
            self._real = np.arange(shape[1])[:, None] < each
            padded = np.zeros(shape, np.intp)
            padded[self._real.T] = line
            line = padded
        self.line = line.reshape(shape).T.copy()  # [k, run]: the sorted line that it comes from
        self._moved = self.line * self._lines.shape[1] + (
            scan.runs.starts.take(self.which) - self.runs.starts
        )
        self._places = np.arange(self.runs.length)

    def draws(self, block: slice) -> np.ndarray:
        places = self.runs.spread(self._moved[block])
        places += self._places
        return self._lines.take(places)

    def real(self, block: slice) -> np.ndarray | bool:
        """Where there is no padding."""
        return True if self._real is None else self.runs.spread(self._real[block])

    def look_up(self, table: np.ndarray, block: slice, draws: np.ndarray) -> np.ndarray:
        return table.take(draws + self.runs.spread(self.line[block] * table.shape[1]))
