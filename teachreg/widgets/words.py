"""Wording that several widgets share."""

from ..data.design import Design

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def theta(j: int) -> str:
    return f"θ{j}".translate(SUBSCRIPTS)


def note(design: Design, drawn: int | None = None) -> str:
    """The rows that every number comes from, and how many of them are drawn."""
    thinned = (
        f"; at most {drawn:,} are plotted, all are used" if drawn is not None and drawn < design.n else ""
    )
    columns = [design.target, *design.features]
    dated = "; dates count in days" * any(c.dated for c in columns) + ", in UTC" * any(
        c.zoned for c in columns
    )
    return design.rows_used + thinned + dated
