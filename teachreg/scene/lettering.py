"""Text in a picture, made to fit its room."""

from ..language.width import shortened, width_of
from .markup import Element, Markup, el

SMALL = 11  # the type of small labels; others have 12
BOLD = 1.07  # how much wider bold text is


def label(
    text: Markup,
    x: Markup,
    y: Markup,
    look: str = "",
    anchor: str = "middle",
    room: float = 0,
    **more: Markup,
) -> Element:
    """SVG text. If it must be shortened to fit `room`, a tooltip has the whole of it."""
    size = SMALL if "small" in look else 12
    short = text
    if room and isinstance(text, str):
        short = shortened(text, room, size * BOLD if "strong" in look else size)
    tooltip = [el("title", text)] if short is not text else []
    return el(f"text.{look}".rstrip("."), short, *tooltip, x=x, y=y, text_anchor=anchor, **more)


def tag(text: str, x: float, y: float, look: str, room: float) -> Element:
    """A centred label on a patch of paper, which hides the line behind it."""
    width = min(room, width_of(text, SMALL if "small" in look else 12.8)) + 4
    return el(
        "g",
        el("rect.blank", x=x - width / 2, y=y - 9.5, width=width, height=12),
        label(text, x, y, look, room=room),
    )


def spread(wanted: list[float], low: float, high: float, gap: float = 13) -> list[float]:
    """Heights near the wanted ones, at which labels do not touch."""
    order, placed = sorted(range(len(wanted)), key=wanted.__getitem__), list(wanted)
    for i in order:
        placed[i] = max(placed[i], low)
        low = placed[i] + gap
    for i in reversed(order):
        placed[i] = min(placed[i], high)
        high = placed[i] - gap
    return placed
