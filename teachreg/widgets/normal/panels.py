"""The normal equation's matrices as tables. Pointing at a number lights up the numbers that it came from."""

import numpy as np

from ...language.messages import n_rows, say
from ...language.numbers import num
from ...language.width import shortened
from ...models.normal import FLOAT_DIGITS, NormalSolution
from ...scene.lettering import label
from ...scene.markup import Markup, by, during, el
from ...scene.panels import heads, panel, table
from .shown import Shown

ROWS = 4  # of the data
XTX, XTY, INVERSE, THETA, DESCENT = range(1, 6)  # the step at which each appears


def data(shown: Shown, width: int) -> Markup:
    design, columns = shown.result.design, shown.columns
    X, y = design.matrix(np.arange(min(ROWS, design.n))), design.y
    links = {j: " ".join([f"x{j}", f"m{j}", *(f"g{i}_{j} g{j}_{i}" for i in columns)]) for j in columns}
    y_links = " ".join(["y", *(f"m{j}" for j in columns)])
    rows = [
        el(
            "tr",
            el("th", say("row {number}", number=i + 1), scope="row"),
            *(el("td.data", num(row[j], 6), data_link=links[j]) for j in columns),
            el("td.strong", num(y[i], 6), data_link=y_links),
        )
        for i, row in enumerate(X)
    ]
    if shown.hides_columns:
        caption = say(
            "1. The data: {first} of {rows} ({shown} of {total} columns)",
            first=len(X),
            rows=n_rows(design.n),
            shown=len(columns),
            total=len(shown.names),
        )
    else:
        caption = say("1. The data: {first} of {rows}", first=len(X), rows=n_rows(design.n))
    head = [*heads("X"), *_heads(shown), *heads(f"y: {shortened(design.target.name, 60)}")]
    return panel(caption, width, table(say("X and y"), head, rows, "wide"))


def sums(shown: Shown, width: int) -> Markup:
    work, names = shown.result.denoised, shown.names

    def about(first: str, second: str) -> str:
        return say("The sum over all rows of {first} × {second}", first=first, second=second)

    rows = []
    for i in shown.columns:
        cells = [
            _cell(XTX, work.XtX[i, j], shown.digits, f"g{i}_{j} x{i} x{j}", about(names[i], names[j]))
            for j in shown.columns
        ]
        with_y = _cell(
            XTY, work.Xty[i], shown.digits, f"m{i} x{i} y theta", about(names[i], "y"), "td.appear.strong"
        )
        rows.append(_row(names[i], *cells, with_y))
    head = [*heads("XᵀX"), *_heads(shown), *heads("Xᵀy")]
    return panel(
        say("2. Sums of products: XᵀX and Xᵀy"), width, table(say("XᵀX and Xᵀy"), head, rows, "wide")
    )


def inverse(shown: Shown, width: int) -> Markup:
    matrix = shown.result.denoised.inverse
    rows = []
    for i in shown.columns:
        values = [None if matrix is None else matrix[i, j] for j in shown.columns]
        rows.append(_row(shown.names[i], *(_cell(INVERSE, value, shown.digits, f"t{i}") for value in values)))
    return panel(
        say("3. The inverse, (XᵀX)⁻¹"),
        width,
        table(say("The inverse"), [*heads(say("inverse")), *_heads(shown)], rows, "wide"),
        _digit_meter(shown.result),
    )


def answer(shown: Shown, width: int) -> Markup:
    result, digits = shown.result, shown.theta_digits
    theta, by_qr, by_descent = result.denoised.theta, result.coef, result.descent.coef
    about = say("This row of the inverse, times Xᵀy")
    rows = [
        _row(
            shown.names[i],
            _cell(
                THETA, None if theta is None else theta[i], digits, f"t{i}", about, "td.appear.model.strong"
            ),
            _cell(DESCENT, by_qr.get(by_descent.index[i]), digits),
            _cell(DESCENT, by_descent.iloc[i], digits),
        )
        for i in shown.columns
    ]
    head = heads("θ", say("by the inverse"), say("by QR, as R does"), say("by descent"))
    return panel(say("4. The answer, θ = (XᵀX)⁻¹ Xᵀy"), width, table(say("θ three ways"), head, rows, "even"))


def _digit_meter(result: NormalSolution) -> Markup:
    """A box for each digit that the computer keeps. Those that the inverse can lose fade."""
    if result.working.inverse is None:
        verdict = say("Singular: there is no inverse")
    else:
        verdict = say(
            "Condition number {condition}: up to {lost} of {kept} digits can be lost",
            condition=num(result.condition_number, 2),
            lost=round(result.digits_lost),
            kept=FLOAT_DIGITS,
        )
    boxes = [el("rect.fill", x=10 + 27 * k, y=28, width=24, height=12, rx=2) for k in range(FLOAT_DIGITS)]
    good = FLOAT_DIGITS - round(result.digits_lost)
    promise = say("A computer keeps about {kept} digits of each number", kept=FLOAT_DIGITS)
    before = el("g", label(promise, 10, 20, "muted", "start"), el("g.pale", *boxes))
    after = el(
        "g",
        label(verdict, 10, 20, "error", "start"),
        el("g.chosen", *boxes[:good]),
        el("g.error.ghost", *boxes[good:]),
    )
    style = "max-width: 480px; margin: 0"  # untranslated
    return el("svg", during(INVERSE, None, after, before), viewBox="0 0 440 46", style=style)


def _heads(shown: Shown) -> list[Markup]:
    names, room = shown.names, 120 if len(shown.names) <= 6 else 74
    return [el("th", shortened(names[j], room), scope="col", title=names[j]) for j in shown.columns]


def _row(name: str, *cells: Markup) -> Markup:
    return el("tr", el("th", shortened(name, 120), scope="row", title=name), *cells)


def _cell(
    step: int,
    value: float | None,
    digits: int,
    links: str | None = None,
    about: str | None = None,
    look: str = "td.appear",
) -> Markup:
    """A question mark until `step`, when the number appears, highlighted. From then on it has its `look`."""
    text = say("none") if value is None else num(value, digits)
    fresh = el("td.appear.fresh", text, title=about, data_link=links)
    settled = el(look, text, title=about, data_link=links)
    return by("step", [el("td.muted", "?"), fresh, settled], [0, step, step + 1])
