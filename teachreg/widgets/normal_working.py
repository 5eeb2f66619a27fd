"""The normal equation's matrices as tables, and a sentence for each."""

import numpy as np

from ..data.text import count, num, series
from ..models.descent import Descent, Surface
from ..models.normal import NormalSolution
from ..player.lettering import brief, label, shortened
from ..player.markup import Markup, by, during, el
from ..player.scene import heads, panel, table

ROWS, COLUMNS, DIGITS = 4, 10, 16
GRAM, MOMENTS, INVERSE, THETA, DESCENT = range(1, 6)  # the step at which each appears


class Working:
    """One solution's matrices as tables. Pointing at a number lights up the numbers that it came from."""

    def __init__(self, result: NormalSolution) -> None:
        self.result, self.work = result, result.working
        self.names = ["ones" if name == "(Intercept)" else name for name in result.design.names]
        p = len(self.names)
        self.shown = sorted({*range(min(p, COLUMNS - 2)), *range(max(p - 2, 0), p)})
        self.part = f" ({len(self.shown)} of {p} columns)" * (len(self.shown) < p)
        self.descent = self._descend()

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
        self, step: int, value: float | None, look: str = "", digits: int = 4, **about: Markup
    ) -> Markup:
        text = "none" if value is None else num(value, digits)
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
                    self._cell(
                        INVERSE, None if inverse is None else inverse[i, j], digits=3, data_link=f"t{i}"
                    )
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
                    6,
                    data_link=f"t{i}",
                    title="This row of the inverse, times Xᵀy",
                ),
                self._cell(DESCENT, by_qr.get(names[i]), digits=6),
                self._cell(DESCENT, self.descent.coef.iloc[i], digits=6),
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
        size, target = f"{len(self.names)} × {len(self.names)}", brief(result.design.target.name)
        ones = ", the first all ones for the intercept" * result.design.formula.intercept
        said = [
            (
                f"X has {count(result.n, 'row')} and {count(len(self.names), 'column')}{ones}; "
                f"y holds each row's {target}."
            ),
            (
                f"XᵀX sums the products of each pair of columns, so it is only {size}; "
                f"its last entry is Σ {last}² = {num(work.XtX[-1, -1])}."
            ),
            f"Xᵀy sums each column times y; its last entry is Σ {last} × {target} = {num(work.Xty[-1])}.",
        ]
        steps = self.descent.converged_at
        if work.theta is None:
            cause = (
                f"{series(map(brief, result.aliased), 3)} adds nothing to the other columns"
                if result.aliased
                else "rounding has made two columns alike"
            )
            return [
                *said,
                (
                    f"XᵀX has no inverse, because {cause}: its rank is {result.rank}, "
                    f"with {len(self.names)} columns."
                ),
                "With no inverse the formula gives no θ: many different θ fit these rows equally well.",
                (
                    "R leaves out what is redundant, and descent shares the effect among the columns; "
                    f"the least SSE is {num(self.descent.least_cost * 2 * result.n)} for both."
                ),
            ]
        shaky = " Its columns are nearly alike, or on very different scales." * (work.condition > 1e10)
        descent = (
            f"Gradient descent reaches the same answer after {count(steps or 0, 'step')}; "
            "the normal equation needs no steps and no α."
        )
        if steps is None:
            descent = (
                "Gradient descent has not got there after "
                f"{count(len(self.descent.path.cost) - 1, 'step')}: "
                "nearly collinear columns make the valley floor almost flat."
            )
        return [
            *said,
            (
                "Inverting XᵀX is the risky step: rounding errors can grow by its condition number, "
                f"{num(work.condition, 2)}.{shaky}"
            ),
            (
                "Each θ is a row of the inverse times Xᵀy, "
                f"which gives {last} a coefficient of {num(work.theta[-1], 6)}."
            ),
            descent,
        ]
