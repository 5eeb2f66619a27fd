"""The tests that run inside Pyodide. Those of Light run before SciPy is installed."""

import json
import os
import re
import sys
from base64 import b64decode
from decimal import Decimal
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import teachreg as tr
from teachreg.classroom.exercise import Exercise
from teachreg.data import datasets
from teachreg.errors import FileError, Mistake
from teachreg.player import hosts

from . import results
from .results import CARS, written

SCRATCH = Path(os.environ["SCRATCH"])
NATIVE = json.loads((SCRATCH / "native.json").read_text("utf-8"))
NUMBER = re.compile(r"(\d+(?:\.\d+)?)")
CONTENT = "y,x1\r\n1,2\r\n"


def assert_native(name, work_out):
    """The same words and numbers, except that a half, such as 50.585, may round the other way."""
    here, native = NUMBER.split(written(work_out())), NUMBER.split(NATIVE[name])
    unlike = [k for k, (one, other) in enumerate(zip(here, native, strict=False)) if one != other]
    for k in unlike:
        near = slice(max(0, k - 4), k + 4)
        assert k % 2 and are_neighbours(here[k], native[k]), f"{here[near]}, but natively {native[near]}"
    assert len(here) == len(native)
    whole = [k for k in unlike if "." not in here[k] + native[k]]
    assert len(whole) <= len(native) / 500, f"{len(whole)} whole numbers differ"


def are_neighbours(*texts):
    one, other = map(Decimal, texts)
    last_place = min(one.as_tuple().exponent, other.as_tuple().exponent)
    return abs(one - other) <= Decimal(1).scaleb(last_place)


@pytest.fixture
def reply(tmp_path, monkeypatch):
    """Stand in for the browser's download of mg.csv, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("TEACHREG_DATA", raising=False)
    digest = datasets.sha256(CONTENT.encode()).hexdigest()
    monkeypatch.setattr(datasets, "DOWNLOADS", {"mg.csv": (digest, ["data/mg.csv"])})

    def reply(text):
        def send():
            if text is None:
                raise RuntimeError("NetworkError")

        request = SimpleNamespace(open=lambda *_: None, send=send, response=text)
        browser = SimpleNamespace(new=lambda: request)
        monkeypatch.setattr("pyodide.http.XMLHttpRequest", browser, raising=False)

    return reply


class TestLight:
    def test_this_is_pyodide(self):
        assert (sys.platform, np.dtype(int).itemsize) == ("emscripten", 4)

    @pytest.mark.parametrize("name", results.LIGHT)
    def test_the_result_is_the_native_one(self, name):
        assert_native(name, results.LIGHT[name])

    @pytest.mark.parametrize("audience", hosts.Audience)
    def test_a_widget_shows_a_picture_to_every_audience(self, audience, monkeypatch):
        monkeypatch.setattr(hosts, "audience", lambda: audience)
        bundle, _ = tr.FitLine("mpg ~ weight", CARS)._repr_mimebundle_()
        assert "tr-root" in picture_in(bundle["text/html"])

    def test_a_tree_shows_as_svg(self):
        bundle, _ = tr.decision_tree("mpg ~ weight", CARS).plot()._repr_mimebundle_()
        assert ">weight" in bundle["image/svg+xml"]

    @pytest.mark.parametrize("kind", ["png", "gif"])
    def test_a_png_or_a_gif_gets_a_remedy_that_works(self, kind, tmp_path):
        widget = tr.FitLine("mpg ~ weight", CARS)
        with pytest.raises(Mistake, match=r"in a browser.*\.svg.*\.html"):
            widget.save(tmp_path / f"line.{kind}")
        assert not any(tmp_path.iterdir())
        assert widget.save(tmp_path / "line.svg").read_text().startswith("<svg")
        assert "<script" in widget.save(tmp_path / "line.html").read_text()

    def test_a_plot_says_how_to_install_matplotlib(self):
        fit = tr.linear_regression("mpg ~ weight", CARS)
        for plot in (tr.correlations(CARS).plot, lambda: tr.plot_curve(fit)):
            with pytest.raises(Mistake, match=r'micropip.install\("matplotlib"\)'):
                plot()

    @pytest.mark.parametrize("name", ["homes.csv", "homes.xlsx"])
    def test_a_file_is_read(self, name):
        assert tr.read_table(SCRATCH / name).to_dict("list") == NATIVE["homes"]

    def test_a_case_study_is_downloaded_once_beside_the_notebook(self, reply):
        for text in (CONTENT, None):
            reply(text)
            assert datasets.mg().to_dict("list") == {"y": [1], "x1": [2]}
        assert Path("mg.csv").is_file()

    @pytest.mark.parametrize("text", [None, "404: Not Found"])
    def test_a_failed_download_says_what_to_upload(self, reply, text):
        reply(text)
        with pytest.raises(FileError, match=r"data/mg\.csv as mg\.csv.*upload it.*folder of this notebook"):
            datasets.mg()
        Path("mg.csv").write_bytes(CONTENT.encode())
        assert len(datasets.mg()) == 1


def picture_in(html):
    _, is_image, rest = html.partition('<img src="data:image/svg+xml;base64,')
    return b64decode(rest.partition('"')[0]).decode() if is_image else html


class TestWithSciPy:
    @pytest.mark.parametrize("name", results.WITH_SCIPY)
    def test_the_result_is_the_native_one(self, name):
        assert_native(name, results.WITH_SCIPY[name])

    @pytest.mark.parametrize("lesson", results.LESSONS)
    def test_each_solution_is_marked_right(self, lesson):
        work = tr.exercises(lesson, "ada")
        for name, exercise in work.exercises.items():
            if isinstance(exercise, Exercise) and exercise.parameters:
                answer = exercise.solution if exercise.inputs else exercise.solution(work.data)
                assert work.mark(name, answer).status == "right", name
