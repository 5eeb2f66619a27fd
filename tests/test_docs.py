"""The manual's examples run, its links lead somewhere, and what it lists is what the code has."""

import inspect
import re
import shlex
import typing
from pathlib import Path
from pkgutil import resolve_name

import anywidget
import pytest

import teachreg as tr
from teachreg import cli
from teachreg.classroom import tags
from teachreg.data.formula.transforms import FUNCTIONS

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *sorted((ROOT / "docs").glob("*.md"))]
WIDGETS = [name for name in dir(tr) if hasattr(getattr(tr, name), "CONTROLS")]
NOT_OPTIONS = {"compute", "draw", "outcome", "scene", "sketch"}  # these are for a widget's author


def read(name, section=None):
    """A page of the manual, or one section of it with its subsections."""
    text = (ROOT / "docs" / f"{name}.md").read_text("utf-8")
    return re.search(rf"(?ms)^## {section}\n(.*?)(?=^## |\Z)", text)[1] if section else text


def rows(text):
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in re.findall(r"(?m)^\| .*", text)]


def names(text):
    return re.findall(r"`@?([\w.-]+)[^`]*`", text)


def links(text):
    return re.findall(r"\]\((?!http)([^)]+)", re.sub(r"(?s)```.*?```|`.*?`", "", text))


def parameters(call, without=()):
    """Of a function, or of arguments as the manual writes them."""
    call = eval(f"lambda {call}: None") if isinstance(call, str) else call
    found = inspect.signature(call).parameters.values()
    return [(p.name, p.default, p.kind) for p in found if p.name not in without]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    text, variables = page.read_text("utf-8"), {"__name__": "__main__"}
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    for k, example in enumerate(re.findall(r"```python\n(.*?)```", text, re.DOTALL)):
        script = tmp_path / f"example_{k}.py"  # on disk, so that inspect can show its source
        script.write_text(example, "utf-8")
        exec(compile(example, script, "exec"), variables)
    for block in re.findall(r"```sh\n(.*?)```", text, re.DOTALL):
        for command in re.findall(r"(?m)(?:^|bin/)teachreg ([^#&\n]*)", block):
            cli._parser().parse_args(shlex.split(command))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for link in links(page.read_text("utf-8")):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings], link


def test_both_readmes_lead_to_every_page_and_give_the_same_commands_and_figures():
    english, chinese = ((ROOT / name).read_text("utf-8") for name in ["README.md", "README.zh.md"])
    assert {f"docs/{page.name}" for page in (ROOT / "docs").glob("*.md")} <= set(links(english))
    assert links(english)[1:] == links(chinese)[1:]  # the first leads to the other
    for pattern in [r"(?s)```sh.*?```", r"\d+(?:[.,]\d+)*"]:
        found = [re.findall(pattern, text.replace(" --language zh", "")) for text in (english, chinese)]
        assert sorted(found[0]) == sorted(found[1])


def test_ci_runs_the_readmes_test_command():
    command = next(line for line in (ROOT / "README.md").read_text("utf-8").splitlines() if "/pytest" in line)
    assert command in (ROOT / ".ci" / "run").read_text("utf-8")


CALLS = {  # each row of the reference that starts with calls: their arguments, and the rest of the row
    name: (arguments, row[1:])
    for row in rows(read("reference"))
    for name, arguments in re.findall(r"`@?([\w.]+)\((.*?)\)`", row[0])
    if name != "save"
}


@pytest.fixture(scope="module")
def example():
    """Call any function or widget, on a few rows."""
    cars = tr.datasets.cars().dropna().iloc[::12, :-1]

    def made(name):
        target = "factor(year > 1976)" if name.lower().startswith("logistic") else "mpg"
        function = getattr(tr, name)
        return function(cars) if name == "correlations" else function(f"{target} ~ weight", cars)

    return made


def test_the_reference_has_every_public_name_and_no_other():
    assert {name.partition(".")[0] for name in CALLS} == set(dir(tr))


@pytest.mark.parametrize("name", CALLS)
def test_a_documented_signature_is_the_real_one(name):
    real = resolve_name(f"teachreg:{name}")
    shared = parameters("*, step=0, controls=None") if name in WIDGETS else []
    assert parameters(CALLS[name][0]) == [each for each in parameters(real) if each not in shared]
    assert all(each in parameters(real) for each in shared)


def test_each_value_that_an_option_offers_is_documented():
    def offered(annotation):
        parts = typing.get_args(annotation)
        is_literal = typing.get_origin(annotation) is typing.Literal
        return parts if is_literal else [value for part in parts for value in offered(part)]

    signatures = [inspect.signature(resolve_name(f"teachreg:{name}")) for name in CALLS]
    values = {
        value for each in signatures for p in each.parameters.values() for value in offered(p.annotation)
    }
    assert "exhaustive" in values
    assert {value for value in values if f'"{value}"' not in read("reference") + read("methods")} == set()


def documented_results():
    table = read("reference", "Functions").partition("| call | gives |")[0]
    for calls, members in rows(table)[1:]:
        if members != "the same":
            listed = members
        yield from ((name, listed) for name in names(calls))


@pytest.mark.parametrize(
    ("name", "members"), [pytest.param(*each, id=each[0]) for each in documented_results()]
)
def test_a_result_has_what_is_documented(name, members, example):
    result = example(name)
    shared = ["n", "n_dropped"] if name == "correlations" else ["n", "n_dropped", "formula"]
    assert {*shared, *names(members)} <= set(dir(result))
    for method, arguments in re.findall(r"`(\w+)\((.*?)\)`", members):
        assert parameters(arguments) == parameters(getattr(result, method))


def test_a_worksheet_has_the_documented_methods():
    for method, arguments in re.findall(r"`(\w+)\((.*?)\)`", CALLS["exercises"][1][0]):
        assert parameters(arguments) == parameters(getattr(tr.Worksheet([]), method))


@pytest.mark.parametrize("name", WIDGETS)
def test_a_widget_has_just_the_documented_controls_and_attributes(name, example):
    widget, (arguments, (controls, extras)) = example(name), CALLS[name]
    assert re.findall(r"`(\w+)`\*", controls) == list(widget.KERNEL_CONTROLS)
    assert set(re.findall(r"`(\w+)`(?!\*)", controls)) == set(widget.CONTROLS)
    shared = read("reference", "Widgets").partition("Controls marked")[0]
    documented = {"update", *names(extras), *(name for row in rows(shared) for name in names(row[0]))}
    others = {*dir(anywidget.AnyWidget), *NOT_OPTIONS, *(option for option, *_ in parameters(arguments))}
    assert {name for name in set(dir(widget)) - others if not re.match("_|answer_|[A-Z]", name)} == documented
    assert parameters(re.search(r"`save\((.*?)\)`", shared)[1]) == parameters(widget.save)


def test_the_gallery_shows_every_widget_and_the_quizzes_are_listed():
    assert sorted(re.findall(r"pictures/(\w+)\.svg", read("gallery"))) == WIDGETS
    listed = [name for row in rows(read("reference", "Quizzes")) for name in names(row[0])]
    assert sorted(listed) == [name for name in WIDGETS if "quiz=" in CALLS[name][0]]


@pytest.mark.parametrize(
    ("page", "section", "real"),
    [
        ("files", "Options", {name for name, *_ in parameters(tr.read_table, without=["path"])}),
        ("exercises", "Numbers and functions", {name for name, *_ in parameters(tr.exercise)}),
        (
            "exercises",
            "Cell tags",
            {"raises-exception", *(tag for name, tag in vars(tags).items() if name.isupper())},
        ),
    ],
)
def test_a_table_explains_each_option_and_no_other(page, section, real):
    assert {name for row in rows(read(page, section)) for name in names(row[0])[:1]} == real


def test_the_formulas_functions_are_listed():
    listed = re.search(r"(?s)The functions are (.*?)\. [A-Z]", read("your-own-data"))[1]
    assert set(names(listed)) == set(FUNCTIONS)


@pytest.mark.parametrize(
    ("row", "constants"),
    {
        "rows": "data.checks:MAX_ROWS",
        "features": "data.checks:MAX_FEATURES widgets.normal.widget:MAX_COLUMNS",
        "categories": "data.checks:MAX_CATEGORIES models.tree_inputs:MAX_SUBSET_LEVELS",
        "classes": "models.tree_inputs:MAX_CLASSES",
        "descent": "models.descent:MAX_STEPS widgets.descent.widget:MAX_STEPS",
        "descent steps": "widgets.logistic.widget:MAX_STEPS",
        "features, with": "models.sampling:MAX_COEFFICIENTS",
        "terms in stepwise": "models.selection:MAX_TERMS widgets.stepwise.widget:MAX_TERMS",
        "terms in best": "models.best_subset:MAX_TERMS",
        "a tree": "models.tree_drawing:MAX_NODES",
        "trees": "models.ensembles:MAX_TREES widgets.ensemble.widget:MAX_TREES",
        "cross": "models.crossval:MAX_ROWS_FROM_ONE_FIT widgets.crossval.widget:MAX_MODELS",
        "bootstrap": "models.bootstrap:MAX_SAMPLES models.sampling:MAX_SAMPLES",
        "groups": "models.curve:MAX_GROUPS",
        "columns": "models.correlations:MAX_PLOTTED",
        "the degree": "data.formula.transforms:MAX_DEGREE models.flexible_inputs:MAX_LEVELS",
        "a spline": "data.formula.pieces:MAX_DF data.formula.pieces:MAX_DEGREE",
    }.items(),
)
def test_a_documented_limit_is_the_real_one(row, constants):
    (cells,) = [cells[1:] for cells in rows(read("your-own-data", "Limits")) if cells[0].startswith(row)]
    figures = re.findall(r"\d+(?:,\d+)*", " ".join(cells))
    assert {f"{resolve_name(f'teachreg.{name}'):,}" for name in constants.split()} <= set(figures)


def test_each_command_is_documented_with_just_its_arguments():
    (commands,) = [action.choices for action in cli._parser()._actions if action.choices]
    usages = [
        re.sub(r"usage:|\[-h\]|\[--language \w+\]", "", each.format_usage()) for each in commands.values()
    ]
    documented = re.findall(r"(?m)^\| \[`(teachreg .*?)`", read("commands"))
    assert sorted(sorted(line.split()) for line in documented) == sorted(
        sorted(line.split()) for line in usages
    )
    assert set(re.findall(r"(?m)^## (\w+)", read("commands"))) == set(commands)
