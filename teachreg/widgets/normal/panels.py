"""The normal equation in four panels, each with a result beside the numbers that it comes from."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from ...language.messages import n_rows, say
from ...language.numbers import num
from ...language.width import shortened
from ...models.normal import FLOAT_DIGITS, NormalSolution
from ...scene.markup import Markup, by, during, el
from ...scene.panels import Panel, panel
from .matrices import Entry, Matrix, Sheet, side_by_side
from .shown import Shown

ROWS = 4  # of the data, and the terms of a sum that are written out
DATA_DIGITS = 6
XTX, XTY, INVERSE, THETA, DESCENT = range(1, 6)  # the step at which each appears


def sums(shown: Shown) -> Panel:
    """X and y give XᵀX and Xᵀy. The sentences speak of the last entry of each."""
    design, work, names, columns = shown.result.design, shown.result.denoised, shown.names, shown.columns
    X, last = design.matrix(np.arange(min(ROWS, design.n))), columns[-1]
    xs = [{j: num(row[j], DATA_DIGITS) for j in columns} for row in X]
    ys = [num(value, DATA_DIGITS) for value in design.y[: len(X)]]
    in_sight = {(0, 0): [0], (0, last): [XTX]}  # the ones, and then the column that is squared

    def of_x(i: int, j: int) -> Entry:
        links = [f"x{j}", f"m{j}", *(f"g{k}_{j} g{j}_{k}" for k in columns)]
        return Entry(
            xs[i][j], links=links, used=(XTX, XTY) if j == last else (), followed=in_sight.get((i, j), ())
        )

    def total(value: float, step: int, links: Sequence[str], first: str, second: str, told: bool) -> Entry:
        about = say("The sum over all rows of {first} × {second}", first=first, second=second)
        return Entry(num(value, shown.digits), step, links, about, told=told)

    y_links = ["y", *(f"m{j}" for j in columns)]
    XtX = [
        [
            total(work.XtX[i, j], XTX, [f"g{i}_{j}", f"x{i}", f"x{j}"], names[i], names[j], i == j == last)
            for j in columns
        ]
        for i in columns
    ]
    Xty = [[total(work.Xty[i], XTY, [f"m{i}", f"x{i}", "y"], names[i], "y", i == last)] for i in columns]
    data = Sheet(
        say("X and y"),
        "X",
        [say("row {number}", number=i + 1) for i in range(len(X))],
        [
            Matrix(shown.headings, [[of_x(i, j) for j in columns] for i in range(len(X))]),
            Matrix(
                [f"y: {shortened(design.target.name, 60)}"],
                [
                    [Entry(text, links=y_links, used=(XTY,), followed=() if i else (XTY,))]
                    for i, text in enumerate(ys)
                ],
            ),
        ],
        goes_on=design.n > len(X),
    )
    totals = Sheet(
        say("XᵀX and Xᵀy"), "XᵀX", shown.headings, [Matrix(shown.headings, XtX), Matrix(["Xᵀy"], Xty)]
    )
    column = [row[last] for row in xs]
    worked = [
        el("span.hint", say("Point at a number to see where it comes from.")),
        _written_out(zip(column, column, strict=True), design.n, XtX[-1][-1].text),
        _written_out(zip(column, ys, strict=True), design.n, Xty[-1][0].text),
    ]
    return panel(
        say("1. Add up"),
        side_by_side(data, totals),
        el("p.worked", by("step", worked)),
        caption=_data_caption(shown, len(X)),
    )


def _data_caption(shown: Shown, first: int) -> str:
    rows = n_rows(shown.result.design.n)
    if shown.hides_columns:
        return say(
            "The data ({first} of {rows}, {shown} of {total} columns) and its sums of products",
            first=first,
            rows=rows,
            shown=len(shown.columns),
            total=len(shown.names),
        )
    return say("The data ({first} of {rows}) and its sums of products", first=first, rows=rows)


def inverse(shown: Shown) -> Panel:
    """Every entry of the inverse depends on all of XᵀX."""
    XtX, columns, names = shown.result.denoised.XtX, shown.columns, shown.headings
    everything = " ".join(f"inverse{i}" for i in columns)
    given = [
        [Entry(num(XtX[i, j], shown.digits), XTX, [f"g{i}_{j}", everything], fresh=False) for j in columns]
        for i in columns
    ]
    inverted = [
        [Entry(text, INVERSE, [f"inverse{i}"]) for text in row]
        for i, row in zip(columns, _inverse_as_text(shown), strict=True)
    ]
    for matrix in (given, inverted):  # the steps before and after speak of the last row
        matrix[-1][-1] = replace(matrix[-1][-1], followed=[INVERSE])
    return panel(
        say("2. Invert"),
        side_by_side(
            Sheet("XᵀX", "XᵀX", names, [Matrix(names, given)]),
            Sheet(say("The inverse"), "(XᵀX)⁻¹", names, [Matrix(names, inverted)]),
        ),
        _digit_meter(shown.result),
        caption=say("XᵀX and its inverse"),
    )


def product(shown: Shown) -> Panel:
    """Each row of the inverse, times Xᵀy, is one θ."""
    work, columns, last = shown.result.denoised, shown.columns, shown.columns[-1]
    inverted = [
        [Entry(text, INVERSE, [f"t{i}"], used=(THETA,) if i == last else (), fresh=False) for text in row]
        for i, row in zip(columns, _inverse_as_text(shown), strict=True)
    ]
    every_theta = [f"t{i}" for i in columns]
    Xty = [
        Entry(num(work.Xty[i], shown.digits), XTY, [f"m{i}", *every_theta], used=(THETA,), fresh=False)
        for i in columns
    ]
    about = say("This row of the inverse, times Xᵀy")
    theta = [
        Entry(text, THETA, [f"t{i}"], about, told=i == last)
        for i, text in zip(columns, _theta_as_text(shown, work.theta), strict=True)
    ]
    matrices = [
        Matrix(shown.headings, inverted),
        Matrix(["Xᵀy"], [[entry] for entry in Xty], sign="×"),
        Matrix(["θ"], [[entry] for entry in theta], sign="=", look="model.strong"),
    ]
    worked = None
    if shown.checkable:
        pairs = ((a.text, b.text) for a, b in zip(inverted[-1], Xty, strict=True))
        worked = during(THETA, None, _written_out(pairs, len(columns), theta[-1].text))
    return panel(
        say("3. Multiply"),
        side_by_side(Sheet(say("The inverse times Xᵀy"), "(XᵀX)⁻¹", shown.headings, matrices)),
        el("p.worked", worked),
        caption=say("The answer, θ = (XᵀX)⁻¹ Xᵀy"),
    )


def comparison_to_come(shown: Shown) -> Panel:
    return panel(say("4. Compare"), el("p", say("Working…")))


def comparison(shown: Shown) -> Panel:
    result = shown.result

    def found(
        name: str, theta: Sequence[float | None] | np.ndarray | None, step: int, look: str = ""
    ) -> Matrix:
        return Matrix([name], [[Entry(text, step)] for text in _theta_as_text(shown, theta)], look=look)

    by_qr = [result.coef.get(name) for name in result.descent.coef.index]
    matrices = [
        found(say("by the inverse"), result.denoised.theta, THETA, "model.strong"),
        found(say("by QR"), by_qr, DESCENT),
        found(say("by descent"), result.descent.coef.to_numpy(), DESCENT),
    ]
    return panel(
        say("4. Compare"),
        side_by_side(Sheet(say("θ three ways"), "θ", shown.headings, matrices)),
        caption=say("Three ways to find θ. R uses QR."),
    )


def _theta_as_text(shown: Shown, theta: Sequence[float | None] | np.ndarray | None) -> list[str]:
    values = (None if theta is None else theta[i] for i in shown.columns)
    return [say("none") if value is None else num(value, shown.theta_digits) for value in values]


def _inverse_as_text(shown: Shown) -> list[list[str]]:
    matrix, columns = shown.result.denoised.inverse, shown.columns
    if matrix is None:
        return [[say("none")] * len(columns)] * len(columns)
    return [[num(matrix[i, j], shown.digits) for j in columns] for i in columns]


def _written_out(pairs: Iterable[tuple[str, str]], terms: int, total: str) -> Markup:
    """A sum of products, with its first few terms."""

    def factor(text: str) -> str:
        return f"({text})" if text.startswith("−") else text

    products = [f"{factor(a)}\xa0×\xa0{factor(b)}" for a, b in pairs][:ROWS]
    if terms > ROWS:
        products.append("…")
    return el("span", el("span.data", " + ".join(products)), " = ", el("b", total))


def _digit_meter(result: NormalSolution) -> Markup:
    """A box for each digit that the computer keeps. Those that the inverse can lose are hollow."""
    if result.working.inverse is None:
        verdict = say("Singular: there is no inverse")
    else:
        verdict = say(
            "Condition number {condition}: up to {lost} of {kept} digits can be lost",
            condition=num(result.condition_number, 2),
            lost=round(result.digits_lost),
            kept=FLOAT_DIGITS,
        )
    good = FLOAT_DIGITS - round(result.digits_lost)
    promise = say("A computer keeps about {kept} digits of each number", kept=FLOAT_DIGITS)
    boxes = (
        el("i.chosen") if k < good else during(INVERSE, None, el("i.error"), el("i.chosen"))
        for k in range(FLOAT_DIGITS)
    )
    return el("p.worked", during(INVERSE, None, verdict, promise), el("span.digits", *boxes))
