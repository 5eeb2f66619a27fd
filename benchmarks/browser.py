"""What a student waits for, clocked inside JupyterLab in Chromium. Each figure is a median."""

import random
import secrets
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import cycle
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from tests.browser import harness

from . import peers
from .delay import delayed
from .report import RACE, Table, ms, race

RUNS, TURNS = 21, 9
OURS, BQPLOT = {".tr-panel": 1}, {".dot": 308, ".curve": 8}  # what is on the page when a picture is whole
WIDGETS = {
    "FitLine": 'tr.FitLine("mpg ~ weight", cars)',
    "GradientDescent": 'tr.GradientDescent("Temp ~ . - Year - Month", climate)',
    "NormalEquation": 'tr.NormalEquation("mpg ~ weight + horsepower", cars)',
    "Stepwise": 'tr.Stepwise("Temp ~ . - Year - Month", climate, "forward")',
    "TreeGrowth": 'tr.TreeGrowth("y ~ .", mg)',
    "TreePruning": 'tr.TreePruning("mpg ~ .", cars, cp=0.002)',
    "CrossValidation": 'tr.CrossValidation("mpg ~ .", cars)',
    "Ensemble": 'tr.Ensemble("mpg ~ .", cars)',
    "Sampling": 'tr.Sampling("mpg ~ weight", cars)',
    "BiasVariance": 'tr.BiasVariance("mpg ~ horsepower", cars, up_to=8)',
    "Shrinkage": 'tr.Shrinkage("mpg ~ .", cars)',
    "Logistic": 'tr.Logistic("sex ~ body_mass_g + bill_depth_mm", tr.datasets.penguins())',
}


class Clocked(harness.Notebook):
    def __init__(self, browser: Any, url: Callable[[str], str], root: Path) -> None:
        name = secrets.token_hex(4)
        harness.write_notebook(root / f"{name}.ipynb", "")
        page = browser.new_page(viewport={"width": 1500, "height": 1100})
        page.add_init_script(path=Path(__file__).with_name("probe.js"))
        super().__init__(page, url(f"lab/workspaces/{name}/tree/{name}.ipynb"))
        self.run(peers.SETUP)
        self.output, self.bytes, self.settled = page.locator(".jp-Cell-outputArea"), 0, 0.0

    def time(self, action: Callable[[], object], picture: str, ready: Any = None, quiet: int = 250) -> float:
        self.page.evaluate("args => probe.arm(...args)", [picture, ready])
        time.sleep(random.uniform(0, 0.017))  # do not lock on to the frame clock
        action()
        result = self.page.evaluate("quiet => probe.result(quiet)", quiet)
        self.bytes, self.settled = result["bytes"], result["settled"]
        return result["time"]

    def first_picture(self, code: str, ready: dict[str, int], runs: int = RUNS) -> float:
        """From Ctrl+Enter to the whole picture. Of several runs, the first is left out as a warm-up."""
        cell = "jupyterapp.shell.currentWidget.content.activeCell"
        self.page.evaluate(
            f"code => {{ {cell}.model.sharedModel.setSource(code); {cell}.inputHidden = true; }}", code
        )
        times = []
        for _ in range(runs):
            self.command("notebook:clear-cell-output")
            self.page.wait_for_timeout(150)  # the last widget has asked for its still picture
            self.value("0")  # the kernel is idle
            self.page.evaluate(f"() => {cell}.node.focus()")
            picture = "img" if "img" in ready else "svg"
            times.append(self.time(lambda: self.page.keyboard.press("Control+Enter"), picture, ready, 400))
        return statistics.median(times[runs > 1 :])

    def clicks(self, target: Any, picture: str) -> float:
        target.hover()
        mouse = self.page.mouse
        return statistics.median(self.time(lambda: (mouse.down(), mouse.up()), picture) for _ in range(RUNS))

    def nudges(self, slider: Any, picture: str, reach: int = 3) -> float:
        """Arrow keys, out and back."""
        slider.focus()
        keys = cycle(["ArrowRight"] * reach + ["ArrowLeft"] * reach)
        return statistics.median(
            self.time(lambda: self.page.keyboard.press(next(keys)), picture) for _ in range(RUNS)
        )

    def control(self, name: str) -> Any:
        return self.output.get_by_label(name, exact=True)

    def stepping(self, ours: bool) -> dict[str, float]:
        """The descent demo: a step, and a change of α."""
        if not ours:
            self.first_picture(peers.BQPLOT, BQPLOT, 1)
            found = {"step": self.clicks(self.output.get_by_role("button", name="Next"), "svg")}
            return found | {"α": self.nudges(self.output.locator(".noUi-handle").last, "svg")}
        self.first_picture(peers.DESCENT, OURS, 1)
        found = {"step": self.clicks(self.control("Next step"), ".tr-panels")}
        found["α"] = self.nudges(self.control("Learning rate"), ".tr-panels")
        self.first_picture('tr.TreePruning("y ~ .", mg)', OURS, 1)
        return found | {"cp": self.nudges(self.control("cp"), ".tr-panels")}


def races(book: Callable[..., Any], port: int) -> Iterator[list[str]]:
    def stepping(ours: bool, through: int = port) -> dict[str, float]:
        with book(through) as notebook:
            return notebook.stepping(ours)

    def changes(
        ours: dict[str, float], theirs: dict[str, float], far: str, target: int
    ) -> Iterator[list[str]]:
        for what, twin in (("step", "step"), ("α", "α"), ("cp", "α")):
            yield race(f"{what} → painted{far}", ours[what], "bqplot", theirs[twin], target)

    ours, theirs = stepping(True), stepping(False)
    yield from changes(ours, theirs, "", 2)
    with delayed(port, 0.1) as slow:
        yield from changes(stepping(True, slow), stepping(False, slow), ", 100 ms round trip", 10)

    def picture(code: str, ready: dict[str, int], runs: int) -> float:
        with book() as notebook:
            return notebook.first_picture(code, ready, runs)

    growth, last_picture = (
        picture(WIDGETS["TreeGrowth"], OURS, RUNS),
        picture(peers.PLOT_TREE, {"img": 1}, RUNS),
    )
    yield race("run cell → first picture, `TreeGrowth` on mg", growth, "`plot_tree`", last_picture, 2)
    cold = [
        statistics.median(picture(code, ready, 1) for _ in range(3))
        for code, ready in ((peers.DESCENT, OURS), (peers.INTERACT, {"img": 1}))
    ]
    yield race("new kernel: imports and first widget", cold[0], "interact + matplotlib", cold[1], 1)


def each_widget(book: Callable[..., Any]) -> Iterator[list[str]]:
    """The two sides take turns, since a shared machine's speed drifts from minute to minute."""
    with book() as ours, book() as theirs:
        for name, code in WIDGETS.items():
            turns = [
                (
                    ours.first_picture(code, OURS, 1),
                    ours.settled,
                    theirs.first_picture(peers.BQPLOT, BQPLOT, 1),
                )
                for _ in range(TURNS + 1)
            ]
            first, whole, demo = map(statistics.median, zip(*turns[1:], strict=True))
            yield [
                f"`{name}`",
                ms(first),
                ms(demo),
                f"{demo / first:.2f}x" if demo >= 2 * first else f"**{demo / first:.2f}x**",
                ms(max(first, whole)),
                f"{ours.bytes / 1000:.0f} kB",
                ms(ours.nudges(ours.control("Step"), ".tr-panels", 5)),
            ]


def kernel_controls(book: Callable[..., Any]) -> Iterator[list[str]]:
    with book() as notebook:
        page, output = notebook.page, notebook.output

        def somewhere(selector: str) -> None:
            box = output.locator(selector).first.bounding_box()
            bare = "([x, y, selector]) => document.elementFromPoint(x, y).matches(selector)"
            for _ in range(100):  # a handle may lie on top
                x, y = (
                    box[k] + random.uniform(0.2, 0.8) * box[size]
                    for k, size in (("x", "width"), ("y", "height"))
                )
                if page.evaluate(bare, [x, y, selector]):
                    return page.mouse.click(x, y)

        def move_point() -> None:
            point = output.get_by_role("button", name="The point to move")
            point.hover()
            box = point.bounding_box()
            page.mouse.down()
            page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2 - random.uniform(6, 12))
            page.mouse.up()

        controls: dict[str, tuple[str, Callable[[], object]]] = {
            "choose the start": (peers.DESCENT, lambda: somewhere("rect.tr-plane")),
            "follow another candidate": (
                WIDGETS["Stepwise"][:-1] + ", step=1)",
                lambda: output.locator("td button").first.click(),
            ),
            "click an observation": (WIDGETS["TreeGrowth"], lambda: somewhere("rect.tr-plane[data-drag]")),
            "move a point": (WIDGETS["FitLine"], move_point),
        }
        for name, (code, action) in controls.items():
            notebook.first_picture(code, OURS, 1)
            yield [
                f"{name} → answered",
                ms(statistics.median(notebook.time(action, ".tr-waiting", quiet=500) for _ in range(9))),
            ]

        ten = [*list(WIDGETS.values())[3:], peers.DESCENT]
        notebook.first_picture(f"display({', '.join(reversed(ten))})", {".tr-stage": 10}, 1)
        notebook.value("0")
        notebook.control("Speed").first.select_option(label="8×")
        notebook.control("Play").first.click()
        yield [
            "descent at 8×, with ten widgets on the page",
            f"{page.evaluate('probe.frameRate()'):.0f} frames/s",
        ]
        page.evaluate(
            '() => document.querySelectorAll(\'[aria-label="First step"], '
            "[aria-label=Play]').forEach(b => b.click())"
        )
        page.evaluate(
            "() => document.querySelectorAll('[aria-label=Play]').forEach(button => button.click())"
        )
        yield ["all ten playing at once", f"{page.evaluate('probe.frameRate()'):.0f} frames/s"]


def tables() -> Iterator[Table]:
    with (
        tempfile.TemporaryDirectory() as folder,
        harness.jupyterlab(Path(folder)) as url,
        harness.chromium() as browser,
    ):
        port = urlsplit(url("")).port or 0

        def book(through: int = port) -> Any:
            return closing(
                Clocked(browser, lambda path: url(path).replace(f":{port}/", f":{through}/"), Path(folder))
            )

        yield RACE, races(book, port)
        yield (
            [
                "on the lessons' data",
                "run cell → picture",
                "bqplot's descent",
                "ratio (target 2x)",
                "whole scene",
                "sent",
                "step → painted",
            ],
            each_widget(book),
        )
        yield ["what", "teachreg"], kernel_controls(book)
