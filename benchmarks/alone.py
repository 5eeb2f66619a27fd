"""Time some code once, in a new process, and find that process's peak memory. It needs Linux."""

import json
import os
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import teachreg as tr

from .report import median_time


class Cost(NamedTuple):
    time: float  # milliseconds
    peak: float  # MB
    size: int  # bytes of the `file` that the code saved, or else of the scenes that its widget `w` sent


def python(folder: str | Path, *arguments: str) -> str:
    """What `python -m` prints in that folder."""
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])}
    done = subprocess.run(
        [sys.executable, "-m", *arguments], cwd=folder, env=environment, text=True, capture_output=True
    )
    if done.returncode:
        raise RuntimeError(f"{arguments} failed:\n{done.stderr}")
    return done.stdout


def cost(setup: str, code: str, rows: int = 0) -> Cost:
    """Only `code` is timed. Both have `tr`, `whole`, and a survey `d` of that many rows."""
    with tempfile.TemporaryDirectory() as folder:
        return Cost(*json.loads(python(folder, __name__, setup, code, str(rows))))


def survey(rows: int) -> pd.DataFrame:
    """Skewed, rounded and correlated columns and a category, unlike the data that the code was tuned on."""
    rng = np.random.default_rng(rows)
    common = rng.normal(size=rows)
    kinds = [lambda z: z, lambda z: np.exp(z / 2), lambda z: np.round(3 * z), lambda z: 1000 + 50 * z]
    columns: dict[str, Any] = {f"x{j}": kinds[j % 4](rng.normal(size=rows) + common / 2) for j in range(49)}
    region = rng.integers(5, size=rows)
    columns["region"] = pd.Categorical.from_codes(region, list("ABCDE"))
    signal = 2 * columns["x0"] + np.abs(columns["x2"]) / 2 + columns["x4"] * (region == 1) + columns["x1"]
    return pd.DataFrame(columns | {"y": signal + rng.normal(size=rows)}, copy=False)


def whole(widget: Any) -> Any:
    from teachreg.scene.still import still

    still(widget.scene, widget._axes | {"step": widget.n_steps - 1})
    widget._first_bytes = len(widget._scene) * widget.scene.partial
    widget._complete()
    return widget


def _measure(setup: str, code: str, rows: int) -> Cost:
    """Run in the new process, which first loads what a kernel would."""
    for module in ("ipykernel.ipkernel", "teachreg.player.widget"):
        import_module(module)
    names: dict[str, Any] = {"tr": tr, "d": survey(rows), "whole": whole}
    exec(setup, names)
    time = median_time(lambda: exec(code, names), 1)
    # Linux's own count: getrusage would carry over the peak of the process that started this one.
    peak = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
    sent = len(names["w"]._scene) + getattr(names["w"], "_first_bytes", 0) if "w" in names else 0
    return Cost(time, peak, names["file"].stat().st_size if "file" in names else sent)


if __name__ == "__main__":
    print(json.dumps(_measure(sys.argv[1], sys.argv[2], int(sys.argv[3]))))
