"""What teachreg knows of marimo, which shows widgets with no IPython and inside a shadow DOM."""

import sys

# The page's own mark of a dark theme cannot be seen from a shadow DOM, so marimo repeats it in each.
DARK = ".marimo .dark"  # untranslated


def unattended() -> bool:
    """Whether marimo runs this code with no page's request behind it, as in `marimo export`."""
    marimo = sys.modules.get("marimo")
    return bool(marimo and marimo.running_in_notebook() and marimo.app_meta().request is None)
