"""Each message names a remedy, and following it works. No message may be missing from here."""

import ast
import re
import subprocess
import sys
import traceback
from pathlib import Path

import pandas as pd
import pytest

import teachreg as tr
from teachreg.errors import Mistake

from .remedies import CASES
from .remedies.first_half import DATED, YEARS
from .remedies.making import lm, offered
from .test_inputs import BASE, FUNCTIONS, N, columns, each

PACKAGE = Path(tr.__file__).parent


def refusal(call, words=""):
    with pytest.raises(Mistake, match="(?s)" + ".*".join(map(re.escape, words.split(" … ")))) as caught:
        call()
    return caught.value


@each("case", CASES)
def test_following_the_message_works(case):
    case.remedy(refusal(case.mistake, case.words))


def places_that_refuse():
    """Where a message is raised, outside the folders that have tests of their own remedies."""
    for folder in ("data", "models", "scene", "player", "widgets"):
        for path in (PACKAGE / folder).rglob("*.py"):
            if path.parent.name == "read" or path.name in ("datasets.py", "student.py"):
                continue
            for node in ast.walk(ast.parse(path.read_text("utf-8"))):
                called = ast.unparse(node.func).rpartition(".")[2] if isinstance(node, ast.Call) else ""
                if called == "at_most" or (called.endswith("Error") and called != "StudentError"):
                    yield path, node.lineno, node.end_lineno


def test_every_message_has_a_case():
    met = set()

    def note(error, *args):  # a message may be wrapped in another, so note each as it is made
        met.update((Path(frame.filename), frame.lineno) for frame in traceback.extract_stack()[-3:])
        Exception.__init__(error, *args)

    with pytest.MonkeyPatch.context() as patch:
        for kind in Mistake.__subclasses__():
            patch.setattr(kind, "__init__", note, raising=False)
        for case in CASES.values():
            refusal(case.mistake)
    missed = [
        f"{path.relative_to(PACKAGE)}:{first}"
        for path, first, last in places_that_refuse()
        if not any((path, line) in met for line in range(first, last + 1))
    ]
    assert missed == []


PASSENGERS = BASE.assign(
    PassengerId=range(1, N + 1),
    Name=[f"Person {k}" for k in range(N)],
    Ticket=[f"{'ABCDEFGHIJKLMNO'[k // 4]}/5 {k}" if k % 4 == 0 else str(1000 + k) for k in range(N)],
    Cabin=[f"C{k}" if k % 4 == 0 else None for k in range(N)],
    deck=["top", *[None] * (N - 1)],
    paid=["Yes", "No", "no"] * 20,
    floor=BASE.z.astype(str),
)


@each("function", FUNCTIONS)
def test_one_message_names_every_bad_column_and_its_formulas_work(function):
    error = refusal(lambda: function("y ~ .", PASSENGERS))
    bad = ["PassengerId", "Name", "Ticket", "Cabin", "deck", "paid", "floor"]
    named = re.findall(r"- Column '(\w+)'", str(error))
    kept = [] if "deck" in named else ["deck"]  # a tree has no trouble with its gaps
    assert named == [name for name in bad if name not in kept]
    without, as_categories = offered(error)
    assert function(without, PASSENGERS).design.formula.columns == ["x", "z", "g", *kept]
    assert function(as_categories, PASSENGERS).design.formula.columns == [
        "x",
        "z",
        "g",
        *kept,
        "paid",
        "floor",
    ]


@pytest.mark.parametrize(
    "formula",
    ["y ~ x + floor", "y ~ 0 + x * floor + deck", "y ~ . + factor(floor)", "y ~ .^2", "y ~ x + log(floor)"],
)
def test_an_offered_formula_works_whatever_the_formula_was(formula):
    data = PASSENGERS[["y", "x", "floor", "deck"]]
    formulas = offered(refusal(lambda: lm(formula, data), "'floor' holds numbers stored as text"))
    assert formulas
    for fixed in formulas:
        assert lm(fixed, data).n == N


def test_nearly_empty_columns_are_named_together():
    data = pd.DataFrame(
        {"y": [1, 3, 4, 6, 7, 9], "x": range(6), "pool": pd.Series(["big"]), "shed": None}, range(6)
    )
    data.loc[1, "shed"] = "tin"
    assert offered(refusal(lambda: lm("y ~ .", data), "'pool' lacks 5 of 6 … 'shed'")) == [
        "y ~ . - pool - shed"
    ]


@pytest.mark.parametrize(
    "text, expected",
    [
        (BASE.z.astype(str), BASE.z),
        (BASE.z.astype(str).mask(BASE.z == 1, "n/a?"), BASE.z.mask(BASE.z == 1)),
        (DATED.x.astype(str), DATED.x),
    ],
)
def test_an_offered_line_converts_the_column_with_nothing_imported(text, expected):
    data = BASE.assign(**{"it's": text})
    exec(re.search("run: (.*)", str(refusal(lambda: lm("y ~ .", data))))[1], {"data": data})
    assert lm("y ~ .", data).sse == pytest.approx(lm("y ~ .", BASE.assign(k=expected)).sse)


@pytest.mark.parametrize(
    "formula, fixed",
    [
        ("2021 ~ 2020", "`2021` ~ `2020`"),
        ("2021 ~ . - 2019-20", "`2021` ~ . - `2019-20`"),
        ("`2021` ~ I(2020^2)", "`2021` ~ I(`2020`^2)"),
    ],
)
def test_names_made_of_digits_get_their_backticks(formula, fixed):
    assert offered(refusal(lambda: lm(formula, YEARS))) == [fixed]
    assert lm(fixed, YEARS).n == N


def test_a_number_stays_a_number_beside_columns_named_by_digits():
    assert len(lm("`0` ~ poly(`1`, 2) + I(`2`^2) - 1", pd.DataFrame(columns(3, 9).to_numpy())).coef) == 3
    assert lm("`2021` ~ I(`2020` - 2020.0)", YEARS).r2 == pytest.approx(lm("y ~ x", BASE).r2)


def test_a_notebook_shows_a_mistake_as_its_line_and_its_message(tmp_path):
    call = 'tr.cross_validate("mpg ~ wieght", tr.datasets.cars())'
    shell = [
        sys.executable,
        "-m",
        "IPython",
        f"--ipython-dir={tmp_path}",
        "-c",
        f"import teachreg as tr\n{call}",
    ]
    shown = subprocess.run(shell, capture_output=True, text=True).stdout
    assert re.sub(r"\x1b\[\d+m", "", shown).splitlines() == [
        f"Line 2: {call}",
        "InputError: The data has no column 'wieght'. Did you mean 'weight'?",
    ]


def test_every_refusal_is_one_that_a_notebook_shows_briefly():
    plain = re.compile(r"raise (Value|Type|OS|Attribute|FileNotFound)Error\b")
    assert [path.name for path in PACKAGE.rglob("*.py") if plain.search(path.read_text("utf-8"))] == []
