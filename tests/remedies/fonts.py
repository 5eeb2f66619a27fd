"""A picture with characters that no installed font has."""

from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import teachreg as tr
from teachreg.scene import fonts

from ..test_inputs import BASE
from .making import case

SCRIPT_G = "\U0001d4a2"  # DejaVu Sans lacks it, and matplotlib's STIX has it


def save(name, *folders):
    with TemporaryDirectory() as folder, patch.object(fonts, "FOLDERS", folders):
        tr.FitLine("y ~ .", BASE[["y", "x"]].rename(columns={"x": SCRIPT_G})).save(Path(folder, name))


CASES = {
    "no font, so one is installed": case(
        lambda: save("a.png"), f"{SCRIPT_G} … Install", lambda _: save("a.png", fonts.bundled(""))
    ),
    "no font, so another format": case(lambda: save("a.gif"), "No font … .html", lambda _: save("a.html")),
}
