"""What CrossValidation says at each step."""

import math

import numpy as np
import pandas as pd

from ...language.messages import message, n_rows, say, say_counted, sentences, series
from ...language.numbers import fixed, num
from ...language.width import brief
from ...models.crossval import Validation
from ...models.folds import Folds, n_folds, n_groups

LISTED = 3  # models that a sentence names; of more, it gives the lowest and the highest
USUAL_DIGITS, MOST_DIGITS = 4, 14  # more are shown only to tell the best score from the next


def _with_digits(score: float, digits: int) -> str:
    if math.isnan(score):
        return "–"
    return fixed(score, digits) if score == 0 or 0.001 <= score < 100 else num(score, digits)


def written(result: Validation, scores: np.ndarray) -> list[str]:
    """The models' scores on the same rows. One looks equal to the best only if it ties with it."""
    leaders = result.leaders(scores)
    if not len(leaders):
        return [_with_digits(score, USUAL_DIGITS) for score in scores]
    scores = scores.copy()
    scores[leaders] = scores[leaders[0]]  # so that a tie is not rounded two ways
    for digits in range(USUAL_DIGITS, MOST_DIGITS + 1):
        texts = [_with_digits(score, digits) for score in scores]
        if texts.count(texts[leaders[0]]) == len(leaders):
            break
    return texts


def narrate(result: Validation) -> list[str]:
    """The deal, then each held-out fold, then the verdict."""
    folds = zip(result.dealt.tested, result.scores.iterrows(), strict=True)
    return [_opening(result), *(_one_fold(result, k, scores) for k, (_, scores) in folds), _closing(result)]


def _opening(result: Validation) -> str:
    dealt = result.dealt
    least, most = int(dealt.sizes.min()), int(dealt.sizes.max())
    if least == most:
        size = n_rows(most)
    else:
        size = say_counted("{least:,} to {n} row", "{least:,} to {n} rows", most, least=least)
    k = len(dealt.labels)
    deal = say(_how_dealt(dealt), rows=n_rows(result.n), folds=n_folds(k), groups=n_groups(k), size=size)
    return sentences(deal, say("The first is only for training.") if dealt.past_only else None)


def _how_dealt(dealt: Folds) -> str:
    if dealt.kind == "each_row" and dealt.past_only:
        return message("Each of the {rows} is a fold of its own, to be predicted from the rows before it.")
    if dealt.kind == "each_row":
        return message("Each of the {rows} is a fold of its own: this is leave-one-out.")
    if dealt.kind == "each_group":
        return message("The {rows} belong to {groups} of {size}, and each group is a fold of its own.")
    if dealt.kind == "given":
        return message("The {rows} are dealt by the labels given into {folds} of {size}.")
    if dealt.kind == "groups" and dealt.order == "shuffled":
        return message("The {rows} are dealt, a whole group at a time, into {folds} of {size}.")
    if dealt.kind == "groups":
        return message("The {rows} are cut between their groups, in order, into {folds} of {size}.")
    if dealt.order == "shuffled":
        return message("The {rows} are shuffled and dealt into {folds} of {size}.")
    return message("The {rows} are cut, in order, into {folds} of {size}.")


def _one_fold(result: Validation, k: int, scores: pd.Series) -> str:
    dealt = result.dealt
    if dealt.past_only:
        training = say_counted("{n} earlier row", "{n} earlier rows", dealt.n_training(k))
    else:
        training = say_counted("{n} other row", "{n} other rows", dealt.n_training(k))
    if scores.isna().all():
        outcome = say("It has only one class, so it has no {metric} of its own.", metric=result.metric)
    else:
        outcome = _scores(
            result,
            scores,
            message("Fitted to the {training_rows} and tested on {rows}, the {metric} is {scores}."),
            message(
                "Fitted to the {training_rows} and tested on {rows}, the {metric} runs from {low} to {high}."
            ),
            training_rows=training,
            rows=n_rows(int(dealt.sizes[k])),
        )
    stand_in = None
    if unseen := result.unseen_by_fold[k]:
        stand_in = say("An average category stands in for a new one in {rows}.", rows=n_rows(unseen))
    return sentences(say("Hold out {fold}.", fold=brief(dealt.name(k))), outcome, stand_in)


def _scores(result: Validation, scores: pd.Series, listing: str, extremes: str, **blanks: str) -> str:
    """The message `listing` with every model's score or, if they are many, `extremes` with two of them."""
    values = scores.to_numpy()
    texts = written(result, values)
    items = [
        say("{score} for {model}", score=text, model=brief(str(name)))
        for text, name in zip(texts, scores.index, strict=True)
    ]
    if len(items) <= LISTED:
        return say(listing, metric=result.metric, scores=series(items, LISTED), **blanks)
    if len(set(texts)) == 1:
        return say(
            listing, metric=result.metric, scores=say("{score} for every model", score=texts[0]), **blanks
        )
    return say(
        extremes, metric=result.metric, low=items[values.argmin()], high=items[values.argmax()], **blanks
    )


def _closing(result: Validation) -> str:
    if result.scoring.by_fold:
        listing = message("The mean {metric} is {scores}.")
        extremes = message("The mean {metric} runs from {low} to {high}.")
    else:
        listing = message("Over all the held-out rows, the {metric} is {scores}.")
        extremes = message("Over all the held-out rows, the {metric} runs from {low} to {high}.")
    verdict = _verdict(result) if len(result.mean) > 1 else None
    return sentences(_scores(result, result.mean, listing, extremes), verdict)


def _verdict(result: Validation) -> str:
    names, wins = [brief(str(name)) for name in result.mean.index], result.wins.to_numpy()
    leaders = result.leaders(result.mean.to_numpy())
    if len(leaders) > 1:
        return say("It is a tie between {models}.", models=series((names[j] for j in leaders), LISTED))
    best, rival = leaders[0], wins.argmax()
    if wins[rival] == 0 or len(result.scores) == 1:
        lowest = message("So {model} is lowest.")
        highest = message("So {model} is highest.")
    elif wins[rival] > wins[best]:
        lowest = message("So {model} is lowest, but {rival} wins more often: {wins:,} of the {folds}.")
        highest = message("So {model} is highest, but {rival} wins more often: {wins:,} of the {folds}.")
    else:
        lowest = message("So {model} is lowest, and it wins {wins:,} of the {folds}.")
        highest = message("So {model} is highest, and it wins {wins:,} of the {folds}.")
    verdict = highest if result.scoring.higher_is_better else lowest
    return say(
        verdict, model=names[best], rival=names[rival], wins=wins[rival], folds=n_folds(len(result.scores))
    )


def baseline_words(result: Validation) -> str:
    if result.scoring.by_fold:
        return say("guessing each fold's own mean")
    if result.scoring.higher_is_better:
        return say("guessing at random")
    if result.scoring.probabilities:
        return say("guessing the classes' shares, overall")
    if result.scoring.classes:
        return say("guessing the commonest class, overall")
    return say("guessing the mean, overall")
