"""What NormalEquation says at each step."""

import numpy as np

from ...language.messages import n_rows, say, say_counted, sentences, series
from ...language.numbers import num
from ...language.width import brief
from .shown import MOST_DIGITS, Shown


def narration(shown: Shown, without_descent: bool) -> list[str]:
    """Only the last sentence needs gradient descent, which is slow."""
    theta, last = shown.result.denoised.theta, _comparison
    if theta is not None:
        solving = [_risk(shown), _product(shown, theta)]
    elif shown.result.aliased:
        solving, last = _with_redundant_columns(shown), _least_sse
    else:
        solving, last = _singular_by_rounding(), _by_qr
    return [_data(shown), *_sums(shown), *solving, "" if without_descent else last(shown)]


def _n_columns(shown: Shown) -> str:
    return say_counted("{n} column", "{n} columns", len(shown.names))


def _data(shown: Shown) -> str:
    design = shown.result.design
    blanks = {"rows": n_rows(design.n), "columns": _n_columns(shown), "target": brief(design.target.name)}
    if design.formula.intercept:
        return say(
            "X has {rows} and {columns}, the first all ones for the intercept; y holds each row's {target}.",
            **blanks,
        )
    return say("X has {rows} and {columns}; y holds each row's {target}.", **blanks)


def _sums(shown: Shown) -> list[str]:
    work, last = shown.result.denoised, brief(shown.names[-1])
    return [
        say(
            "XᵀX sums the products of each pair of columns, so it is {p} × {p} for any number of rows; "
            "its last entry is Σ {column}² = {total}.",
            p=len(shown.names),
            column=last,
            total=num(work.XtX[-1, -1], shown.digits),
        ),
        say(
            "Xᵀy sums each column times y; its last entry is Σ {column} × {target} = {total}.",
            column=last,
            target=brief(shown.result.design.target.name),
            total=num(work.Xty[-1], shown.digits),
        ),
    ]


def _risk(shown: Shown) -> str:
    risk = say(
        "Inverting XᵀX is the risky step: rounding errors can grow by its condition number, {condition}.",
        condition=num(shown.result.condition_number, 2),
    )
    if shown.result.ill_conditioned:
        return sentences(risk, say("Its columns are nearly alike, or on very different scales."))
    return risk


def _product(shown: Shown, theta: np.ndarray) -> str:
    product = say(
        "Each θ is a row of the inverse times Xᵀy, which gives {column} a coefficient of {coefficient}.",
        column=brief(shown.names[-1]),
        coefficient=num(theta[-1], shown.theta_digits),
    )
    if shown.checkable:
        check = say("You can check it from the tables.")
    elif shown.hides_columns:
        check = say("You cannot check it here, because some columns are hidden.")
    else:
        check = say(
            "You cannot check it here: that needs over {most} digits, as large terms cancel.",
            most=MOST_DIGITS,
        )
    return sentences(product, check)


def _comparison(shown: Shown) -> str:
    theta = shown.result.denoised.theta
    if theta is not None and _looks_like_qr(shown, theta):
        return _descent(shown)
    return sentences(say("The inverse's θ shows rounding errors."), _descent(shown))


def _singular_by_rounding() -> list[str]:
    return [
        say("XᵀX has an inverse in theory, but the computer's rounding has made it singular."),
        say("With no inverse the formula gives no θ, although one θ does fit these rows best."),
    ]


def _by_qr(shown: Shown) -> str:
    return sentences(say("QR finds that θ, because it never forms XᵀX."), _descent(shown))


def _with_redundant_columns(shown: Shown) -> list[str]:
    result = shown.result
    cause = say_counted(
        "XᵀX has no inverse, because {names} adds nothing to the other columns: "
        "its rank is {rank}, with {columns}.",
        "XᵀX has no inverse, because {names} add nothing to the other columns: "
        "its rank is {rank}, with {columns}.",
        len(result.aliased),
        names=series(map(brief, result.aliased), 3),
        rank=result.rank,
        columns=_n_columns(shown),
    )
    no_answer = say("With no inverse the formula gives no θ: many different θ fit these rows equally well.")
    return [cause, no_answer]


def _least_sse(shown: Shown) -> str:
    sse = num(shown.result.model.sse)
    if shown.result.descent.converged_at is None:
        by_qr = say("R leaves out what is redundant, and reaches the least SSE, {sse}.", sse=sse)
        return sentences(by_qr, _descent(shown))
    return say(
        "R leaves out what is redundant, and descent keeps every column; the SSE is {sse} for both.", sse=sse
    )


def _descent(shown: Shown) -> str:
    run = shown.result.descent
    steps = say_counted("{n} step", "{n} steps", run.last_step)
    if run.converged_at is None:
        return say(
            "Gradient descent has not got there after {steps}: "
            "nearly collinear columns make the valley floor almost flat.",
            steps=steps,
        )
    if _looks_like_qr(shown, run.coef.to_numpy()):
        return say(
            "Gradient descent converges after {steps} and ends at the same answer as QR; "
            "the normal equation needs no steps and no α.",
            steps=steps,
        )
    return say(
        "Gradient descent comes very close to the least cost after {steps}, "
        "but its θ still differs from QR's.",
        steps=steps,
    )


def _looks_like_qr(shown: Shown, theta: np.ndarray) -> bool:
    """In the rows and to the digits that are on screen."""
    return bool(shown.result.agrees_with_qr(theta, shown.theta_digits)[shown.columns].all())
