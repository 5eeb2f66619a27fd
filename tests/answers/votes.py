"""Lesson 14."""

import numpy as np

import teachreg as tr


def from_the_trees_rules(cars):
    nodes = tr.decision_tree("origin ~ weight + mpg", cars, minsplit=10).nodes

    def leaf(mpg):
        node = 1
        while 2 * node in nodes.index:
            node = 2 * node if eval(nodes.rule[2 * node], {"weight": 2500, "mpg": mpg}) else 2 * node + 1
        return node

    return np.mean([nodes["p(USA)"][leaf(mpg)] for mpg in cars.mpg])


OTHER_WAYS = {"partial_usa": from_the_trees_rules}


def ballots(rng, n):
    classes = int(rng.integers(2, 9))
    return rng.integers(classes, size=n**2 // 4), classes


def counted(rng, n):
    counts = rng.integers(0, 4, (n, rng.integers(2, 7))) ** 3
    counts[np.arange(n), counts.argmax(axis=1)] += 1
    return counts, rng.integers(counts.shape[1], size=n)


WILD = {"vote_shares": ballots, "vote_error": counted}
