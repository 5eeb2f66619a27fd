"""What CrossValidation says at each step."""

import math

import numpy as np
import pandas as pd

from ...language.messages import series
from ...language.numbers import count, fixed, num
from ...language.width import brief
from ...models.crossval import Validation

MOST_EXTRA_DIGITS = 10  # scores that agree further than this are a tie


def _written(score: float, digits: int) -> str:
    if math.isnan(score):
        return "–"
    return fixed(score, digits) if score == 0 or 0.001 <= score < 100 else num(score, digits)


def written(result: Validation, scores: np.ndarray) -> list[str]:
    """The models' scores on the same rows. One looks equal to the best only if it ties with it."""
    leaders = result.leaders(scores)
    if len(leaders):
        scores = np.where(np.isin(np.arange(len(scores)), leaders), scores[leaders[0]], scores)
    for digits in range(4, 5 + MOST_EXTRA_DIGITS):
        texts = [_written(score, digits) for score in scores]
        if not len(leaders) or texts.count(texts[leaders[0]]) == len(leaders):
            break
    return texts


def sentences(result: Validation) -> list[str]:
    dealt = result.dealt
    sizes = dealt.sizes
    unseen = np.bincount(dealt.fold, result.held_out.unseen).astype(int)
    said = [_opening(result)]
    for k, (_, scores) in zip(dealt.tested, result.scores.iterrows(), strict=True):
        if dealt.order == "time":
            trained = count(sizes[:k].sum(), "earlier row")
        else:
            trained = count(result.n - sizes[k], "other row")
        words = [f"Hold out {brief(dealt.name(k))}."]
        if scores.isna().all():
            words.append(f"It has only one class, so it has no {result.metric} of its own.")
        else:
            words.append(
                f"Fitted to the {trained} and tested on {count(sizes[k], 'row')}, the {result.metric} is "
                f"{_listing(result, scores)}."
            )
        if unseen[k]:
            words.append(f"An average category stands in for a new one in {count(unseen[k], 'row')}.")
        said.append(" ".join(words))
    return [*said, _closing(result)]


def _listing(result: Validation, scores: pd.Series) -> str:
    pairs = zip(written(result, scores.to_numpy()), scores.index, strict=True)
    return series((f"{text} for {brief(str(name))}" for text, name in pairs), 8)


def _opening(result: Validation) -> str:
    dealt, rows = result.dealt, count(result.n, "row")
    least, most, k = dealt.sizes.min(), dealt.sizes.max(), len(dealt.labels)
    size = count(most, "row") if least == most else f"{least:,} to {most:,} rows"
    if dealt.kind == "each row" and dealt.order == "time":
        how = f"Each of the {rows} is a fold of its own, to be predicted from the rows before it."
    elif dealt.kind == "each row":
        how = f"Each of the {rows} is a fold of its own: this is leave-one-out."
    elif dealt.kind == "each group":
        how = f"The {rows} belong to {k:,} groups of {size}, and each group is a fold of its own."
    elif dealt.kind == "given":
        how = f"The {rows} are dealt by the labels given into {k:,} folds of {size}."
    elif dealt.kind == "groups" and dealt.order == "shuffled":
        how = f"The {rows} are dealt, a whole group at a time, into {k:,} folds of {size}."
    elif dealt.kind == "groups":
        how = f"The {rows} are cut between their groups, in order, into {k:,} folds of {size}."
    elif dealt.order == "shuffled":
        how = f"The {rows} are shuffled and dealt into {k:,} folds of {size}."
    else:
        how = f"The {rows} are cut, in order, into {k:,} folds of {size}."
    return f"{how} The first is only for training." if dealt.order == "time" else how


def _closing(result: Validation) -> str:
    if result.scoring.by_fold:
        overall = f"The mean {result.metric} is {_listing(result, result.mean)}."
    else:
        overall = f"Over all the held-out rows, the {result.metric} is {_listing(result, result.mean)}."
    return f"{overall} {_verdict(result)}" if len(result.mean) > 1 else overall


def _verdict(result: Validation) -> str:
    names, wins = [brief(str(name)) for name in result.mean.index], result.wins.to_numpy()
    leaders = result.leaders(result.mean.to_numpy())
    if len(leaders) > 1:
        return f"It is a tie between {series((names[j] for j in leaders), 8)}."
    best, rival = leaders[0], wins.argmax()
    lead = f"{names[best]} is highest" if result.scoring.higher_is_better else f"{names[best]} is lowest"
    folds = count(len(result.scores), "fold")
    if wins[rival] == 0 or len(result.scores) == 1:
        return f"So {lead}."
    if wins[rival] > wins[best]:
        return f"So {lead}, but {names[rival]} wins more often: {wins[rival]:,} of the {folds}."
    return f"So {lead}, and it wins {wins[best]:,} of the {folds}."


def baseline_words(result: Validation) -> str:
    if result.scoring.by_fold:
        return "guessing each fold's own mean"
    if result.scoring.higher_is_better:
        return "guessing at random"
    if result.scoring.probabilities:
        return "guessing the classes' shares, overall"
    if result.scoring.classes:
        return "guessing the commonest class, overall"
    return "guessing the mean, overall"
