"""The manual's examples run, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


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
