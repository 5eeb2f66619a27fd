"""A program that follows the released README and manual keeps working."""

import pytest

from . import stored

PAGES = stored("examples")
# The one example that need not run. It is for contributors, and imports internals that have since moved.
INTERNAL = ("architecture.md", "Add a widget")


def promised(page):
    return [example["code"] for example in PAGES[page] if (page, example["heading"]) != INTERNAL]


@pytest.mark.parametrize("page", [page for page in PAGES if promised(page)])
def test_the_examples_of_a_released_page_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    names = {"__name__": "__main__"}
    for k, lines in enumerate(promised(page)):
        script = tmp_path / f"example_{k}.py"  # on disk, so that inspect can show its source
        script.write_text("\n".join(lines), "utf-8")
        exec(compile("\n".join(lines), script, "exec"), names)
