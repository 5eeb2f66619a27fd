"""Beside the stepwise table: the scores by round, and the final model."""

import pandas as pd

from ...language.messages import say, sentences
from ...language.numbers import fixed, num
from ...language.width import shortened
from ...models.inference import p_value
from ...models.selection import Selection
from ...models.stepwise import Steps
from ...scene.markup import Markup, by, during, el
from ...scene.panels import Panel, heads, panel, table
from .curves import Curve, Plot, span_of


def by_round(result: Steps, quiz: bool) -> Panel:
    """R², adjusted R² and the test error after each round."""
    rounds, name, yours = result.rounds, say("Scores by round"), result.attempt.selection
    theirs = yours.rounds.your_score if yours and result.criterion == "adj_r2" else None
    if not quiz:
        return panel(name, _picture(rounds, theirs, len(rounds) - 1))
    # Axes that held every round would tell when the search stops, and how far the scores move.
    terms = len(result.design.term_names)
    so_far = [_picture(rounds.iloc[: k + 1], theirs, max(k, terms)) for k in range(len(rounds))]
    return panel(name, by("step", so_far))


def _picture(rounds: pd.DataFrame, theirs: pd.Series | None, last_round: int) -> Markup:
    shares = [
        Curve("R²", rounds.r2, "baseline", dashed=True),
        Curve(say("adjusted R²"), rounds.adj_r2, "model"),
    ]
    if theirs is not None:
        shares.append(Curve(say("your score"), theirs.iloc[: len(rounds)], "yours", dashed=True))
    y_span = span_of(*(curve.values for curve in shares))
    return Plot(rounds, last_round, say("round"), say("share explained"), y_span).picture(shares)


def final_model(result: Selection, step: int) -> Panel:
    """It is held back until `step`."""
    model, rows = result.model, []
    exact = result.is_exact(result.final)
    for name, row in model.summary().coefficients.iterrows():
        tests = ["–", "–", "–"] if exact else [num(row.std_error), num(row.t), p_value(row.p)]
        heading = el("th", shortened(name, 100), scope="row", title=name)
        estimate = el("td.model.strong", num(row.estimate))
        rows.append(el("tr", heading, estimate, *(el("td", text) for text in tests)))
    if exact:
        warning = say("The fit is exact, so there are no residuals from which to work out t and p.")
    elif result.selected:
        warning = say("The same rows chose these features, so the p-values look better than they should.")
    else:
        warning = say("With no features, the model guesses the mean for every row.")
    fit = say(
        "R² is {r2}, and RMSE is {rmse} on the rows that it was fitted to.",
        r2=fixed(model.r2),
        rmse=num(model.rmse),
    )
    head = heads(say("term"), say("coefficient"), say("std. error"), "t", "p")
    waiting = el("p", say("The final model appears here when the search has stopped."))
    return panel(
        say("The final model"),
        during(step, None, table(say("Coefficients"), head, rows, "wide.close"), waiting),
        during(step, None, el("p", sentences(fit, warning))),
    )
