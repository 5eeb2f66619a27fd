"""Everything at 100, 10,000 and 100,000 rows of 50 features, each in a new process, with its peak memory."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import teachreg as tr

from .report import Table, median_time, ms

ROWS = (100, 10_000, 100_000)
FUNCTIONS = ["linear_regression", "gradient_descent", "normal_equation", "stepwise", "decision_tree"]
FUNCTIONS += ["cross_validate", "bagging", "random_forest", "boosting", "ridge", "lasso", "bootstrap"]
WIDGETS = [
    "GradientDescent",
    "NormalEquation",
    "Stepwise",
    "TreeGrowth",
    "TreePruning",
    "CrossValidation",
    "Ensemble",
    "Sampling",
    "Shrinkage",
]
LINE, TREE = 'w = tr.GradientDescent("y ~ x0", d)', 'w = tr.TreeGrowth("y ~ .", d)'
NARROW = "d = d.iloc[:, -len(d) // 10 :]"  # 100 rows are too few for 50 features and a curve, or two classes
CLASSES = f'{NARROW}; d["y"] = d["y"] > 2'
# Each case's set-up, and the code that is timed. A widget is drawn whole and with its still picture.
CASES = {
    "`read_table`, CSV": (
        'd.to_csv("d.csv", index=False, float_format="%.6g"); del d',
        'tr.read_table("d.csv")',
    ),
    **{f"`{name}`": ("", f'repr(tr.{name}("y ~ .", d))') for name in FUNCTIONS},
    "`correlations`": ("", "tr.correlations(d)"),
    "`correlations(...).plot()`, 5 columns": (
        "",
        'tr.correlations(d.iloc[:, :5]).plot().flat[0].figure.savefig("p.png")',
    ),
    "`linear_regression(...).plot()`": (
        "",
        'tr.linear_regression("y ~ .", d).plot().flat[0].figure.savefig("p.png")',
    ),
    "`FitLine`": ("", 'w = whole(tr.FitLine("y ~ x0", d))'),
    **{f"`{name}`": ("", f'w = whole(tr.{name}("y ~ .", d))') for name in WIDGETS},
    "`logistic_regression`": (CLASSES, 'repr(tr.logistic_regression("y ~ .", d))'),
    "`BiasVariance`": (NARROW, 'w = whole(tr.BiasVariance("y ~ .", d))'),
    "`Logistic`": (CLASSES, 'w = whole(tr.Logistic("y ~ .", d))'),
    "choose the start": (LINE, "w.start = (1, 1)"),
    "follow another candidate": ('w = tr.Stepwise("y ~ .", d)', 'w.choices = ["x0"]'),
    "enter an observation": (TREE, "w.observation = d.iloc[0]"),
    "move a point": ('w = tr.FitLine("y ~ x0", d)', "w.moved = {0: (1, 1)}"),
    **{
        f"`save`, descent as .{kind}": (LINE, f'file = w.save("w.{kind}")')
        for kind in ("html", "svg", "png", "gif")
    },
}
COMMANDS = ["--help", "lessons copy", "fetch", "links https://github.com/OWNER/REPOSITORY", "site pages"]
COMMANDS += ["assignment week1 1 2"]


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


def measure(case: str, rows: int) -> str:
    """Run in the new process, which first loads what a kernel would."""
    for module in ("ipykernel.ipkernel", "teachreg.player.widget"):
        import_module(module)
    names: dict[str, Any] = {"tr": tr, "d": survey(rows), "whole": whole}
    setup, code = CASES[case]
    exec(setup, names)
    time = median_time(lambda: exec(code, names), 1)
    # Linux's own count: getrusage would carry over the peak of the process that started this one.
    peak = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
    size = len(names["w"]._scene) + getattr(names["w"], "_first_bytes", 0) if "w" in names else 0
    size = names["file"].stat().st_size if "file" in names else size
    return f"{ms(time)}, {peak:.0f} MB" + f", {size / 1000:,.0f} kB" * bool(size)


def tables() -> Iterator[Table]:
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])}

        def python(*arguments: str) -> str:
            return subprocess.check_output(
                [sys.executable, "-m", *arguments], cwd=folder, env=environment, text=True
            ).strip()

        head = ["time, peak memory, bytes sent or saved", *(f"{rows:,} rows" for rows in ROWS)]
        yield head, ([case, *(python(__name__, case, str(rows)) for rows in ROWS)] for case in CASES)
        times = (median_time(lambda: python("teachreg", *command.split()), 1) for command in COMMANDS)  # noqa: B023
        yield (
            ["command", "time"],
            ([f"`teachreg {c.split()[0]}`", ms(t)] for c, t in zip(COMMANDS, times, strict=True)),
        )


if __name__ == "__main__":
    print(measure(sys.argv[1], int(sys.argv[2])))
