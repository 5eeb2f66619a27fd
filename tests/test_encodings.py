"""Results and commands print where Windows would use cp1252 or GBK, and every file names its encoding."""

import os
import subprocess
import sys

import pytest

from teachreg.language.streams import spelt

PROGRAM = """
import warnings
from inspect import signature
import teachreg as tr
from teachreg import cli

warnings.filterwarnings("error", category=EncodingWarning, module="teachreg")
cars = tr.datasets.cars()[::4].rename(columns={"year": "年"})
for name in dir(tr):
    made = getattr(tr, name)
    if name in ("logistic_regression", "Logistic"):
        print(made("I(mpg > 20) ~ weight", cars))
    elif callable(made) and "formula" in signature(made).parameters:
        print(made("mpg ~ weight" if name == "FitLine" else "mpg ~ weight + 年", cars))
print(tr.linear_regression("mpg ~ weight", cars).summary(), tr.source("normal.normal_equation"))
work = tr.exercises("descent")
work.check("cost", lambda X, y, theta: 7, hint=True)
work.check("cost", work.exercises["cost"].solution)
cli.main(["lessons", "课程 α"])
cli.main(["new", "课程 α"])
"""


@pytest.mark.parametrize(
    ("encoding", "words"), [("cp1252", ["alpha = 0.1", "R²"]), ("gbk", ["课程 α", "R2"])]
)
def test_every_result_prints_when_redirected(encoding, words, tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM, "utf-8")
    command = [sys.executable, "-X", "warn_default_encoding", "program.py"]
    run = subprocess.run(
        command, cwd=tmp_path, env=os.environ | {"PYTHONIOENCODING": encoding}, capture_output=True
    )
    assert run.returncode == 0, run.stderr.decode(encoding)
    text = run.stdout.decode(encoding)
    assert [word for word in [*words, "XTX", "OK Right."] if word not in text] == []
    assert encoding == "cp1252" or "\\u" not in text


def test_a_sign_is_spelt_so_that_it_can_be_read():
    assert "".join(map(spelt, "λΣθ₁⁻¹−年")) == "lambdaSigmatheta1-1-\\u5e74"
