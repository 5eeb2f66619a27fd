"""What TreePruning says at each step: which branch folds, and how the smaller tree does."""

from collections.abc import Iterator

from ...language.messages import say, say_counted, sentences, series
from ...language.numbers import fixed
from ...models.tree import DecisionTree
from ...models.tree_pruning import Pruning, Subtree


def typed_cp(subtree: Subtree) -> str:
    """As Python reads it."""
    return repr(subtree.cp).removesuffix(".0")


def narration(result: DecisionTree, pruning: Pruning) -> list[str]:
    if result.tree.risk[0] == 0:
        return [say("Every row has the same value, so the tree is its root, with nothing to prune.")]
    return [
        sentences(_size(subtree), _errors(result, subtree), *_remarks(pruning, step))
        for step, subtree in enumerate(pruning.subtrees)
    ]


def outlined(folded: list[int], weakest: list[int]) -> str:
    """What the outlines on the tree mean."""
    past = None
    if len(folded) == 1:
        past = say("The outlined node has just folded.")
    elif folded:
        past = say("The outlined nodes have just folded.")
    if not weakest:
        return sentences(past, say("Only the root is left."))
    if len(weakest) == 1:
        return sentences(past, say("The dashed branch is the weakest, and folds next."))
    return sentences(past, say("The dashed branches are the weakest, and fold next."))


def _size(subtree: Subtree) -> str:
    leaves = say_counted("{n} leaf", "{n} leaves", subtree.leaves)
    if not subtree.folded:
        return say("The whole tree has {leaves}.", leaves=leaves)
    blanks = {"cp": typed_cp(subtree), "nodes": series(map(str, subtree.folded), 4), "leaves": leaves}
    if subtree.still_paid:
        return say_counted(
            "At cp = {cp}, rpart's quick estimate of worth folds node {nodes}, leaving {leaves}.",
            "At cp = {cp}, rpart's quick estimate of worth folds nodes {nodes}, leaving {leaves}.",
            len(subtree.folded),
            **blanks,
        )
    return say_counted(
        "At cp = {cp}, node {nodes} no longer pays for its splits, so the tree has {leaves}.",
        "At cp = {cp}, nodes {nodes} no longer pay for their splits, so the tree has {leaves}.",
        len(subtree.folded),
        **blanks,
    )


def _errors(result: DecisionTree, subtree: Subtree) -> str:
    shares = {"training": fixed(subtree.training, 3), "held_out": fixed(subtree.held_out, 3)}
    if result.design.classes:
        return say(
            "It gets {wrong:,.0f} of the {rows:,} rows wrong in training and {wrong_held_out:,.0f} in "
            "cross-validation: {training} and {held_out} times the root's {root:,.0f}.",
            wrong=subtree.training_risk,
            rows=result.n,
            wrong_held_out=subtree.held_out_risk,
            root=result.tree.risk[0],
            **shares,
        )
    return say(
        "Its error is {training} times the root's in training, and {held_out} in cross-validation.", **shares
    )


def _remarks(pruning: Pruning, step: int) -> Iterator[str]:
    subtree = pruning.subtrees[step]
    if subtree.staying:
        yield say_counted(
            "As in R, the training error leaves out {n} row with a gap that reaches no leaf.",
            "As in R, the training error leaves out {n} rows with gaps that reach no leaf.",
            subtree.staying,
        )
    if step == pruning.chosen:
        yield say(
            "It is the smallest tree within one standard error of the best, so it is the one to choose."
        )
    elif step == pruning.lowest:
        yield say("No tree does better in cross-validation.")
    if not subtree.regrows:
        yield say("Get it with prune: as in R, growing afresh at this cp gives another tree.")
