"""The colours of widgets and plots. Each means one thing everywhere, and suits colour-blind readers."""

from typing import NamedTuple


class Colour(NamedTuple):
    light: str
    dark: str


PALETTE = {
    "paper": Colour("#ffffff", "#14171c"),
    "ink": Colour("#1f2530", "#e8ebef"),
    "muted": Colour("#596372", "#a6afbc"),
    "rule": Colour("#c5cbd4", "#505966"),
    "faint": Colour("#e9ecf0", "#292e36"),
    "tint": Colour("#f5f7f9", "#1d2128"),
    "data": Colour("#2b69ad", "#74b3f2"),
    "model": Colour("#b84a06", "#ffa45e"),
    "baseline": Colour("#66707d", "#a0a9b6"),
    "error": Colour("#b02a72", "#f78fc4"),
    "chosen": Colour("#067154", "#56d4a8"),
    "chosen-tint": Colour("#e0f4ec", "#12332a"),
    "yours": Colour("#6b46c1", "#bfa6ff"),  # the student's
    # For classes and for models, which also differ in shape.
    "c0": Colour("#0b6fae", "#62b8f0"),
    "c1": Colour("#a86400", "#f0b44c"),
    "c2": Colour("#00795c", "#4fcfa6"),
    "c3": Colour("#b0478a", "#ec9bcd"),
    "c4": Colour("#5a55c4", "#a9a5f7"),
    "c5": Colour("#7a5c3a", "#cfae88"),
    "c6": Colour("#b33a2a", "#f58f80"),
    "c7": Colour("#4f6672", "#a3bac6"),
}


def variables(dark: bool) -> str:
    """The CSS variables that marks.css uses."""
    return " ".join(f"--tr-{name}: {colour[dark]};" for name, colour in PALETTE.items())
