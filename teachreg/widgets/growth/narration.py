"""What TreeGrowth says at each step: why a node splits or stops, and how its rows with gaps are sent."""

from collections.abc import Iterator

from ...language.messages import n_rows, say, say_counted, sentences
from ...language.numbers import num
from ...language.width import brief, shortened
from ...models.thresholds import EVERY_DIGIT
from ...models.tree_conditions import leading_to
from ...models.tree_drawing import comparison
from ...models.tree_search import Node, Split, Tried
from ...scene.markup import Markup, by
from ..trees.conditions import rule
from ..trees.diagram import Diagram
from .steps import Steps, Visit
from .stops import reason


def apart(a: float, b: float, digits: int = 4) -> tuple[str, str]:
    """Two numbers, with the digits that it takes to see that they differ."""
    digits = next((more for more in range(digits, EVERY_DIGIT) if num(a, more) != num(b, more)), digits)
    return num(a, digits), num(b, digits)


def cut_text(tried: Tried, k: int) -> str:
    """One of the cuts on offer, as "weight < 2764.5"."""
    sign, value = comparison(tried.condition(k))
    if tried.feature.levels:
        value = shortened(value, 100)
    return f"{shortened(tried.feature.name, 110)} {sign} {value}"


class Narration:
    def __init__(self, steps: Steps, diagram: Diagram) -> None:
        self.steps, self.search, self.diagram = steps, steps.search, diagram
        self.result, self.classes = diagram.result, diagram.design.classes
        self.reasons = {leaf.number: reason(self.result, self.search, leaf) for leaf in self.search.leaves}

    def sentences(self) -> list[str]:
        return [self._start(), *map(self._visit, self.steps.visits[1:-1]), self._end()]

    def readings(self, visit: Visit, j: int) -> Markup:
        """What each cut on a feature leaves."""
        node, tried = visit.node, visit.node.tried[j]
        if not node.searched:
            return say("No cut was tried in this node")
        if not tried:
            return say("This node allows no cut on this feature")
        cuts = [cut_text(tried, k) for k in range(len(tried))]
        if visit.asking:
            return by("cut", cuts)
        afters = map(num, tried.after.tolist())
        if tried.gaps:  # deviance minus gain, which is then not what the two sides would leave
            sums = zip(cuts, map(num, tried.gain.tolist()), afters, strict=True)
            return by("cut", (f"{cut}: {num(node.deviance)} − {gain} = {after}" for cut, gain, after in sums))
        scored = zip(cuts, afters, strict=True)
        if self.classes:
            return by("cut", (say("{cut}: impurity {after}", cut=cut, after=after) for cut, after in scored))
        return by("cut", (say("{cut}: deviance {after}", cut=cut, after=after) for cut, after in scored))

    def _start(self) -> str:
        root, value = self.search.nodes[1], brief(self.diagram.value(1))
        if self.classes:
            return say(
                "The root holds all {rows} and predicts its commonest class, {value}, "
                "and gets {wrong:,.0f} wrong.",
                rows=n_rows(root.n),
                value=value,
                wrong=root.risk,
            )
        return say(
            "The root holds all {rows} and predicts their mean, {value}; "
            "the squared errors add up to a deviance of {deviance}.",
            rows=n_rows(root.n),
            value=value,
            deviance=num(root.deviance),
        )

    def _end(self) -> str:
        search, root, leaves = self.search, self.search.nodes[1], len(self.search.leaves)
        if leaves == 1:
            return say("The tree is finished: its 1 leaf is the root itself.")
        if self.classes:
            finished = say(
                "The tree is finished: its {leaves} leaves get {wrong:,.0f} of the {rows:,} rows wrong, "
                "where the root alone got {root:,.0f}.",
                leaves=leaves,
                wrong=search.risk,
                rows=root.n,
                root=root.risk,
            )
        else:
            after, before = apart(search.risk, root.risk)
            finished = say(
                "The tree is finished: its {leaves} leaves have a deviance of {after}, "
                "out of the root's {before}.",
                leaves=leaves,
                after=after,
                before=before,
            )
        if not search.staying:
            return finished
        uncounted = say_counted(
            "{n} row with a gap reaches no leaf, so only the root's number counts it.",
            "{n} rows with gaps reach no leaf, so only the root's number counts them.",
            search.staying,
        )
        return sentences(finished, uncounted)

    def _visit(self, visit: Visit) -> str:
        node = visit.node
        if visit.asking:
            return self._about_to_split(node)
        if not node.split:
            return sentences(self._leaf(node), self.reasons[node.number].sentence)
        weak = say("Alone it would not pay for itself; the splits below it do.")
        return sentences(
            self._split(node, node.split), None if node.split.pays_alone else weak, *_gaps(node, node.split)
        )

    def _about_to_split(self, node: Node) -> str:
        blanks = {"node": node.number, "rows": n_rows(node.n), "before": num(node.deviance)}
        if self.classes:
            return say("Node {node} holds {rows}, with impurity {before}, and is about to split.", **blanks)
        return say("Node {node} holds {rows}, with deviance {before}, and is about to split.", **blanks)

    def _leaf(self, node: Node) -> str:
        value = brief(self.diagram.value(node.number))
        if self.classes:
            return say(
                "Node {node} stays a leaf that predicts {value} (right for {right:,.0f} of {rows:,}).",
                node=node.number,
                value=value,
                right=node.n - node.risk,
                rows=node.n,
            )
        return say("Node {node} stays a leaf that predicts {value}.", node=node.number, value=value)

    def _split(self, node: Node, split: Split) -> str:
        """The question is put as the panels put it, whichever side its "yes" is drawn on."""
        tried = node.tried[split.feature]
        blanks = {
            "node": node.number,
            "rule": rule(leading_to(self.result, split.yes)),
            "yes": n_rows(split.answered.yes),
            "no": split.answered.no,
        }
        if node.has_gaps:  # then the cut that gains most need not be the one whose children have the least
            return say(
                "Node {node} splits on {rule} (yes for {yes}, no for {no:,}): "
                "the largest gain ({gain}), not counting gaps.",
                gain=num(tried.best_gain),
                **blanks,
            )
        before, after = apart(node.deviance, tried.after[tried.best] if self.classes else split.risk)
        blanks |= {"before": before, "after": after}
        if self.classes:
            return say(
                "Node {node} splits on {rule} (yes for {yes}, no for {no:,}), the allowed cut that lowers "
                "the impurity most: from {before} to {after}.",
                **blanks,
            )
        return say(
            "Node {node} splits on {rule} (yes for {yes}, no for {no:,}), the allowed cut that lowers "
            "the deviance most: from {before} to {after}.",
            **blanks,
        )


def _gaps(node: Node, split: Split) -> Iterator[str]:
    """How the rows that lack the split's feature were sent."""
    tried = node.tried[split.feature]
    if tried.gaps:
        name = brief(tried.feature.name)
        yield say_counted("{n} row lacks {feature}.", "{n} rows lack {feature}.", tried.gaps, feature=name)
    for sent in split.by_surrogates[:1]:
        assert sent.surrogate
        yield say_counted(
            "The surrogate {rule} sends {n} row ({yes:,} yes, {no:,} no).",
            "The surrogate {rule} sends {n} rows ({yes:,} yes, {no:,} no).",
            sent.n,
            rule=rule(sent.surrogate),
            yes=sent.yes,
            no=sent.no,
        )
    if others := sum(sent.n for sent in split.by_surrogates[1:]):
        yield say_counted("A later surrogate sends {n}.", "Later ones send {n}.", others)
    if split.by_majority.n:
        yield say_counted(
            "{n} row follows the majority to node {child}.",
            "{n} rows follow the majority to node {child}.",
            split.by_majority.n,
            child=split.yes if split.by_majority.yes else split.no,
        )
    if split.staying:
        yield say_counted(
            "With no majority to follow, {n} row stays in this node.",
            "With no majority to follow, {n} rows stay in this node.",
            split.staying,
        )
