"""Wording that several widgets share."""

from ..data.design import Design
from ..language.messages import clauses, say

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def theta(j: int) -> str:
    return f"θ{j}".translate(SUBSCRIPTS)


def note(design: Design, drawn: int | None = None) -> str:
    """The rows that every number comes from, and how many of them are drawn."""
    notes = [design.rows_used]
    if drawn is not None and drawn < design.n:
        notes.append(say("at most {drawn:,} are plotted, all are used", drawn=drawn))
    columns = [design.target, *design.features]
    if any(column.zoned for column in columns):
        notes.append(say("dates count in days, in UTC"))
    elif any(column.dated for column in columns):
        notes.append(say("dates count in days"))
    return clauses(*notes)
