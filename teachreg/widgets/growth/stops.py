"""The words for each of the algorithm's reasons to leave a node unsplit."""

from typing import NamedTuple

from ...language.messages import n_rows, say, say_counted, sentences
from ...language.numbers import num
from ...models.tree import DecisionTree
from ...models.tree_search import Node, Search, Stop


class Reason(NamedTuple):
    label: str  # under the leaf
    sentence: str


def reason(result: DecisionTree, search: Search, leaf: Node) -> Reason:
    rules, classes = result.rules, bool(result.design.classes)
    match leaf.stop:
        case Stop.PURE if classes:
            return Reason(say("pure"), say("All of its rows have the same class."))
        case Stop.PURE:
            return Reason(say("pure"), say("All of its rows have the same value."))
        case Stop.MINSPLIT:
            text = say(
                "It has {rows}, and a split needs minsplit = {least}.",
                rows=n_rows(leaf.n),
                least=rules.minsplit,
            )
            return Reason(f"n < {rules.minsplit}", text)
        case Stop.MAXDEPTH:
            text = say_counted(
                "It lies {n} split deep, which is maxdepth.",
                "It lies {n} splits deep, which is maxdepth.",
                rules.maxdepth,
            )
            return Reason(say("maxdepth"), text)
        case Stop.NO_GAIN:
            return _no_gain(leaf, rules.minbucket)
    price = say(
        "A split costs {price} (cp = {cp} × the root's {root}).",
        price=num(search.price, 3),
        cp=num(rules.cp),
        root=num(search.nodes[1].risk),
    )
    if leaf.stop == Stop.PRUNED:
        return Reason(say("gain ≤ cp"), sentences(price, _pruned(result.strength(leaf.number), classes)))
    if leaf.risk <= search.price:
        return Reason(say("low error"), sentences(price, _too_little_to_gain(leaf, classes)))
    skipped = say("rpart tries none here: the splits above left too little to pay with.")
    return Reason(say("skipped"), sentences(price, skipped))


def _no_gain(leaf: Node, minbucket: int) -> Reason:
    if any(leaf.tried):
        return Reason(say("no gain"), say("No allowed cut gains anything."))
    if leaf.has_gaps:
        text = say(
            "No threshold leaves minbucket = {rows} on each side, not counting those that lack its feature.",
            rows=n_rows(minbucket),
        )
    else:
        text = say("No threshold leaves minbucket = {rows} on each side.", rows=n_rows(minbucket))
    return Reason(say("no cut"), text)


def _pruned(strength: float, classes: bool) -> str:
    if classes and not strength:
        return say("The branch here got 0 more rows right, so it was cut off.")
    if classes:
        return say(
            "The branch here lowered the errors by only {gain} a split, so it was cut off.",
            gain=num(strength, 3),
        )
    return say(
        "The branch here lowered the deviance by only {gain} a split, so it was cut off.",
        gain=num(strength, 3),
    )


def _too_little_to_gain(leaf: Node, classes: bool) -> str:
    if classes:
        return say_counted(
            "This node gets only {n} row wrong, so no split could pay, and none was tried.",
            "This node gets only {n} rows wrong, so no split could pay, and none was tried.",
            round(leaf.risk),
        )
    return say(
        "This node's whole deviance is only {deviance}, so no split could pay, and none was tried.",
        deviance=num(leaf.risk, 3),
    )
