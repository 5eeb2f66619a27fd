"""The manual's examples run, and its links lead somewhere."""

import ast
import inspect
import re
from pathlib import Path

import pytest

import teachreg as tr
from teachreg import cli

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("README*.md"), *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_exist(page, tmp_path, monkeypatch):
    text, names = page.read_text("utf-8"), {"__name__": "__main__"}
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    for k, example in enumerate(re.findall(r"```python\n(.*?)```", text, re.DOTALL)):
        script = tmp_path / f"example_{k}.py"  # on disk, so that inspect can show its source
        script.write_text(example, "utf-8")
        exec(compile(example, script, "exec"), names)
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", re.sub(r"```.*?```|`.*?`", "", text, flags=re.DOTALL))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_ci_runs_the_readmes_test_command():
    command = next(line for line in (ROOT / "README.md").read_text("utf-8").splitlines() if "/pytest" in line)
    assert command in (ROOT / ".ci" / "run").read_text("utf-8")


def documented_calls():
    """Each call in the reference's tables: the function, and its arguments as written."""
    for row in re.findall(r"(?m)^\| (`.*)", (ROOT / "docs" / "reference.md").read_text("utf-8")):
        first, _, rest = row.partition(" | ")
        calls = [call for call in re.findall(r"`@?(\w+)\((.*?)\)`", first) if call[0] in dir(tr)]
        for name, arguments in calls:
            yield pytest.param(getattr(tr, name), arguments, id=name)
            for method, arguments in re.findall(r"`(\w+)\((.*?)\)`", rest):
                function = inspect.unwrap(getattr(tr, name))
                result = function.__annotations__["return"]
                result = function.__globals__[result] if isinstance(result, str) else result
                yield pytest.param(getattr(result, method), f"self, {arguments}", id=f"{name}.{method}")


@pytest.mark.parametrize(("function", "arguments"), list(documented_calls()))
def test_a_documented_signature_is_the_real_one(function, arguments):
    def listed(call):
        parameters = inspect.signature(call).parameters.values()
        return [(p.name, p.default, p.kind) for p in parameters]

    assert listed(eval(f"lambda {arguments}: None")) == listed(function)


def test_the_reference_has_every_public_name_and_each_widgets_options_and_controls():
    text = (ROOT / "docs" / "reference.md").read_text("utf-8")
    assert [name for name in dir(tr) if not re.search(rf"`@?{name}[`(.]", text)] == []
    for name, options, controls in re.findall(r"(?m)^\| `([A-Z]\w+)` \|(.*?)\|(.*?)\|", text):
        widget = getattr(tr, name)
        real = inspect.signature(widget).parameters
        for option, default in re.findall(r'`(\w+)=([\w."]+)`', options):
            assert ast.literal_eval(default) == real[option].default
        assert set(re.findall(r"`(\w+)", re.sub(r"no `\w+`|whose .*?;", "", options))) <= set(real)
        assert re.findall(r"`(\w+)`\*", controls) == list(widget.KERNEL_CONTROLS)
        assert set(re.findall(r"`(\w+)`(?!\*)", controls)) == set(widget.CONTROLS)


def test_each_command_is_documented_with_its_options():
    headings = dict(
        re.findall(r"## `teachreg (\w+)(.*)`", (ROOT / "docs" / "commands.md").read_text("utf-8"))
    )
    (commands,) = [action.choices for action in cli._parser()._actions if action.choices]
    assert headings.keys() == commands.keys()
    for name, command in commands.items():
        assert set(re.findall(r"--\w+", headings[name])) == set(
            re.findall(r"--\w+", command.format_usage())
        ) - {"--language"}
