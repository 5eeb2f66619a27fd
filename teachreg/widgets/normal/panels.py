"""The normal equation's matrices as tables, and a sentence for each."""

from dataclasses import replace

import numpy as np

from ...algorithms import normal
from ...language.messages import series
from ...language.numbers import count, num
from ...language.width import brief, shortened
from ...models.descent import Descent, Surface
from ...models.normal import NormalSolution
from ...models.result import denoise
from ...scene.layout import heads, panel, table
from ...scene.lettering import label
from ...scene.markup import Markup, by, during, el
from ..digits import USUAL, digits_to_check, read

ROWS, COLUMNS, DIGITS = 4, 10, 16
MOST_DIGITS = 10  # all that a calculator keeps
CLOSE_LOOK = 6  # the digits of a θ that cannot be checked, enough to see rounding errors in it
GRAM, MOMENTS, INVERSE, THETA, DESCENT = range(1, 6)  # the step at which each appears


def _denoised(result: NormalSolution) -> normal.Working:
    """The working, with 0 where an entry is 0 but for rounding, as in a centred or an exact fit."""
    work, y = result.working, np.linalg.norm(result.design.y)
    length = np.sqrt(np.diag(work.XtX))
    work = replace(work, XtX=denoise(work.XtX, np.outer(length, length)), Xty=denoise(work.Xty, length * y))
    if work.inverse is None or work.theta is None:
        return work
    size = np.sqrt(np.abs(np.diag(work.inverse)))
    zero = (result.coef.to_numpy() == 0) & (np.abs(work.theta) * length < 1e-10 * y)
    return replace(
        work, inverse=denoise(work.inverse, np.outer(size, size)), theta=np.where(zero, 0, work.theta)
    )


class Working:
    """One solution's matrices as tables. Pointing at a number lights up the numbers that it came from."""

    def __init__(self, result: NormalSolution) -> None:
        self.result, self.work = result, _denoised(result)
        self.names = ["ones" if name == "(Intercept)" else name for name in result.design.names]
        p = len(self.names)
        self.shown = sorted({*range(min(p, COLUMNS - 2)), *range(max(p - 2, 0), p)})
        self.part = f" ({len(self.shown)} of {p} columns)" if len(self.shown) < p else ""
        self.descent = self._descend()
        needed = self._digits_to_check()
        self.checkable, self.digits = needed is not None, needed or USUAL
        self.theta_digits = USUAL if self.checkable else CLOSE_LOOK

    def _digits_to_check(self) -> int | None:
        """The digits with which the inverse and Xᵀy on screen multiply out to the θ on screen, if any do."""
        inverse, Xty, theta = self.work.inverse, self.work.Xty, self.work.theta
        if inverse is None or theta is None or self.part:
            return None
        copied = np.vectorize(lambda value, digits: read(num(value, digits)))
        return digits_to_check(lambda d: copied(inverse, d) @ copied(Xty, d), theta, MOST_DIGITS)

    def _descend(self) -> Descent:
        surface = Surface(self.result.design, self.result.model.factor, True)
        run = surface.descend(surface.limit / 20, 200, None, None, 0)
        return run if run.status == "converged" else surface.descend(0.9 * surface.limit, 4000, None, None, 0)

    def _heads(self) -> list[Markup]:
        room = 120 if len(self.names) <= 6 else 74
        return [
            el("th", shortened(self.names[j], room), scope="col", title=self.names[j]) for j in self.shown
        ]

    def _row(self, i: int, *cells: Markup) -> Markup:
        return el("tr", el("th", shortened(self.names[i], 120), scope="row", title=self.names[i]), *cells)

    def _cell(
        self, step: int, value: float | None, look: str = "", digits: int | None = None, **about: Markup
    ) -> Markup:
        text = "none" if value is None else num(value, digits or self.digits)
        filled = [el(f"td.appear.{style}".strip("."), text, **about) for style in ("fresh", look)]
        return by("step", [el("td.muted", "?"), *filled], [0, step, step + 1])

    def data(self, width: int) -> Markup:
        design = self.result.design
        X, y = design.matrix(np.arange(min(ROWS, design.n))), design.y
        links = {
            j: " ".join([f"x{j}", f"m{j}", *(f"g{i}_{j} g{j}_{i}" for i in self.shown)]) for j in self.shown
        }
        target = " ".join(["y", *(f"m{j}" for j in self.shown)])
        rows = [
            el(
                "tr",
                el("th", f"row {i + 1}", scope="row"),
                *(el("td.data", num(row[j], 6), data_link=links[j]) for j in self.shown),
                el("td.strong", num(y[i], 6), data_link=target),
            )
            for i, row in enumerate(X)
        ]
        head = [*heads("X"), *self._heads(), *heads(f"y: {shortened(design.target.name, 60)}")]
        return panel(
            f"1. The data: {len(X)} of {count(design.n, 'row')}{self.part}",
            width,
            table("X and y", head, rows, "wide"),
        )

    def sums(self, width: int) -> Markup:
        rows = []
        for i in self.shown:
            about = f"The sum over all rows of {self.names[i]} × "
            cells = [
                self._cell(
                    GRAM, self.work.XtX[i, j], title=about + self.names[j], data_link=f"g{i}_{j} x{i} x{j}"
                )
                for j in self.shown
            ]
            moment = self._cell(
                MOMENTS, self.work.Xty[i], "strong", title=about + "y", data_link=f"m{i} x{i} y theta"
            )
            rows.append(self._row(i, *cells, moment))
        return panel(
            "2. Sums of products: XᵀX and Xᵀy",
            width,
            table("XᵀX and Xᵀy", [*heads("XᵀX"), *self._heads(), *heads("Xᵀy")], rows, "wide"),
        )

    def inverse(self, width: int) -> Markup:
        inverse = self.work.inverse
        rows = [
            self._row(
                i,
                *(
                    self._cell(INVERSE, None if inverse is None else inverse[i, j], data_link=f"t{i}")
                    for j in self.shown
                ),
            )
            for i in self.shown
        ]
        lost = min(np.log10(self.work.condition), DIGITS)
        words = (
            "Singular: there is no inverse"
            if inverse is None
            else (
                f"Condition number {num(self.work.condition, 2)}: "
                f"up to {lost:.0f} of {DIGITS} digits can be lost"
            )
        )
        digits = [el("rect.fill", x=10 + 27 * k, y=28, width=24, height=12, rx=2) for k in range(DIGITS)]
        good = DIGITS - round(lost)
        meter = [
            label(words, 10, 20, "error", "start"),
            el("g.chosen", *digits[:good]),
            el("g.error.ghost", *digits[good:]),
        ]
        waiting = [
            label(f"A computer keeps about {DIGITS} digits of each number", 10, 20, "muted", "start"),
            el("g.pale", *digits),
        ]
        picture = el(
            "svg",
            during(INVERSE, None, el("g", *meter), el("g", *waiting)),
            viewBox="0 0 440 46",
            style="max-width: 480px; margin: 0",
        )
        return panel(
            "3. The inverse, (XᵀX)⁻¹",
            width,
            table("The inverse", [*heads("inverse"), *self._heads()], rows, "wide"),
            picture,
        )

    def answer(self, width: int) -> Markup:
        theta, by_qr, names = self.work.theta, self.result.coef, self.result.design.names
        rows = [
            self._row(
                i,
                self._cell(
                    THETA,
                    None if theta is None else theta[i],
                    "model.strong",
                    self.theta_digits,
                    data_link=f"t{i}",
                    title="This row of the inverse, times Xᵀy",
                ),
                self._cell(DESCENT, by_qr.get(names[i]), digits=self.theta_digits),
                self._cell(DESCENT, self.descent.coef.iloc[i], digits=self.theta_digits),
            )
            for i in self.shown
        ]
        return panel(
            "4. The answer, θ = (XᵀX)⁻¹ Xᵀy",
            width,
            table(
                "θ three ways", heads("θ", "by the inverse", "by QR, as R does", "by descent"), rows, "even"
            ),
        )

    def sentences(self) -> list[str]:
        result, work, last = self.result, self.work, brief(self.names[-1])
        p, target = len(self.names), brief(result.design.target.name)
        rows, columns = count(result.n, "row"), count(p, "column")
        data = f"X has {rows} and {columns}; y holds each row's {target}."
        if result.design.formula.intercept:
            data = (
                f"X has {rows} and {columns}, the first all ones for the intercept; "
                f"y holds each row's {target}."
            )
        return [
            data,
            (
                f"XᵀX sums the products of each pair of columns, so it is {p} × {p} for any number of rows; "
                f"its last entry is Σ {last}² = {num(work.XtX[-1, -1], self.digits)}."
            ),
            (
                "Xᵀy sums each column times y; "
                f"its last entry is Σ {last} × {target} = {num(work.Xty[-1], self.digits)}."
            ),
            *(self._without_inverse() if work.theta is None else self._with_inverse(work.theta)),
        ]

    def _without_inverse(self) -> list[str]:
        result, names = self.result, series(map(brief, self.result.aliased), 3)
        if not result.aliased:
            return [
                "XᵀX has an inverse in theory, but the computer's rounding has made it singular.",
                "With no inverse the formula gives no θ, although one θ does fit these rows best.",
                f"QR finds that θ, because it never forms XᵀX. {self._descent_says()}",
            ]
        rank = f"its rank is {result.rank}, with {count(len(self.names), 'column')}"
        cause = f"XᵀX has no inverse, because {names} add nothing to the other columns: {rank}."
        if len(result.aliased) == 1:
            cause = f"XᵀX has no inverse, because {names} adds nothing to the other columns: {rank}."
        sse = num(self.descent.least_cost * 2 * result.n)
        both = f"R leaves out what is redundant, and descent keeps every column; the SSE is {sse} for both."
        if self.descent.converged_at is None:
            both = f"R leaves out what is redundant, and reaches the least SSE, {sse}. {self._descent_says()}"
        return [
            cause,
            "With no inverse the formula gives no θ: many different θ fit these rows equally well.",
            both,
        ]

    def _with_inverse(self, theta: np.ndarray) -> list[str]:
        risk = (
            "Inverting XᵀX is the risky step: rounding errors can grow by its condition number, "
            f"{num(self.work.condition, 2)}."
        )
        if self.work.condition > 1e10:
            risk += " Its columns are nearly alike, or on very different scales."
        product = (
            "Each θ is a row of the inverse times Xᵀy, "
            f"which gives {brief(self.names[-1])} a coefficient of {num(theta[-1], self.theta_digits)}."
        )
        if self.checkable:
            check = "You can check it from the tables."
        elif self.part:
            check = "You cannot check it here, because some columns are hidden."
        else:
            check = f"You cannot check it here: that needs over {MOST_DIGITS} digits, as large terms cancel."
        verdict = self._descent_says()
        if not self._same_as_qr(theta):
            verdict = f"The inverse's θ shows rounding errors. {verdict}"
        return [risk, f"{product} {check}", verdict]

    def _same_as_qr(self, theta: np.ndarray) -> bool:
        """To the digits shown. Two values that all but agree can still be rounded apart."""
        pairs = zip(theta[self.shown], self.result.coef.to_numpy()[self.shown], strict=True)
        digits = self.theta_digits
        return all(num(a, digits) == num(b, digits) or abs(a - b) < 1e-9 * abs(b) for a, b in pairs)

    def _descent_says(self) -> str:
        run = self.descent
        steps = count(run.last_step, "step")
        if run.converged_at is None:
            return (
                f"Gradient descent has not got there after {steps}: "
                "nearly collinear columns make the valley floor almost flat."
            )
        if self._same_as_qr(run.coef.to_numpy()):
            return (
                f"Gradient descent converges after {steps} and ends at the same answer as QR; "
                "the normal equation needs no steps and no α."
            )
        return (
            f"Gradient descent comes very close to the least cost after {steps}, "
            "but its θ still differs from QR's."
        )
