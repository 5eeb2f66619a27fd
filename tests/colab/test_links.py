"""The copies for Colab, and when their links are printed."""

import json
import shutil
import subprocess
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from teachreg import cli
from teachreg.classroom import running
from teachreg.classroom.links import lesson_links

from .repository import ADDRESS, git, push, start

COLAB = "https://colab.research.google.com/github/owner/course/blob"
LINK = f"{COLAB}/main/colab/a.ipynb"
MARKED = f"once pushed: {LINK}"


def write(path, *cells):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=list(cells)), path)


def link(address=None, ref=None, colab=False, lesson="lessons/a.ipynb"):
    _binder, *others = lesson_links(address, ref, None, colab)[lesson]
    return "".join(others)


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    write(tmp_path / "work/lessons/a.ipynb", new_code_cell("1", outputs=[new_output("stream", text="1")]))
    monkeypatch.chdir(tmp_path / "work")
    start(tmp_path / "bare")


def test_a_link_is_plain_only_once_its_notebook_is_pushed(capsys):
    assert link() == "" and not Path("colab").exists()
    assert "with --colab" in capsys.readouterr().err
    assert link(colab=True) == MARKED
    git("add", ".")
    git("commit", "-m", "Not pushed")
    assert link() == MARKED
    assert "Commit and push" in capsys.readouterr().err
    push(".")
    assert link() == link(ADDRESS) == link(colab=True) == LINK
    assert capsys.readouterr().err == ""

    assert link(ref="spring") == link("github.com/other/course") == ""  # the copies install from elsewhere
    write("lessons/a.ipynb", new_code_cell("2"))
    assert link() == ""
    assert link(colab=True) == MARKED


@pytest.mark.parametrize("pattern", ["*.csv", "*.whl", "colab/"])
def test_a_file_that_git_ignores_is_missed(pattern):
    Path(".gitignore").write_text(pattern)
    Path("lessons/flats.csv").write_text("x\n1\n")
    link(colab=True)
    push(".")
    assert link() == MARKED
    push("--force", "colab", "lessons")
    assert link() == LINK


def test_other_hosts_get_a_reason(capsys):
    assert link("gitlab.com/owner/course") == ""
    assert "only on github.com" in capsys.readouterr().err
    with pytest.raises(ValueError, match=r"only on github\.com"):
        link("gitlab.com/owner/course", colab=True)
    shutil.rmtree("lessons")
    with pytest.raises(ValueError, match="no folder lessons"):
        link(colab=True)
    assert not Path("colab").exists()


def test_a_copy_has_one_more_cell_no_outputs_no_secret_and_whole_addresses():
    kept = "[c](#Contents) [w](https://example.org/a.ipynb) `fs[0](x)` $[a](b)$ ![p](attachment:p.png)"
    write("lessons/more/b.ipynb", new_markdown_cell(f"[a](../a.ipynb#End) ![m](my%20map.png) {kept}"))
    link("https://me:SECRET@github.com/owner/course.git", colab=True)
    a, b = (nbformat.read(f"colab/{name}.ipynb", 4) for name in ["a", "more/b"])
    nbformat.validate(a)
    assert [(cell.source, cell.outputs) for cell in a.cells[1:]] == [("1", [])]
    assert f'"--branch=main", "{ADDRESS}"' in a.cells[0].source
    picture = "https://raw.githubusercontent.com/owner/course/main/lessons/more/my%20map.png"
    assert b.cells[1].source == f"[a]({LINK}#End) ![m]({picture}) {kept}"
    assert not any(b"SECRET" in path.read_bytes() for path in Path("colab").rglob("*") if path.is_file())


def test_old_copies_go_and_edited_ones_stay():
    for name in "bc":
        write(f"lessons/{name}.ipynb", new_code_cell(name))
    link(colab=True)
    write("colab/c.ipynb", new_code_cell("mine"))
    with pytest.raises(FileExistsError, match="was edited"):
        link(colab=True)
    for name in "bc":
        Path(f"lessons/{name}.ipynb").unlink()
    link(colab=True)
    assert sorted(path.stem for path in Path("colab").glob("*.ipynb")) == ["a", "c"]
    assert nbformat.read("colab/c.ipynb", 4).cells[0].source == "mine"


def test_a_broken_lesson_is_named():
    Path("lessons/b.ipynb").write_text("{")
    with pytest.raises(ValueError, match=r"b\.ipynb is not a notebook"):
        link(colab=True)


def test_build_keeps_the_copies_current_and_tracked_solutions_are_pointed_out(monkeypatch, capsys):
    monkeypatch.setattr(running, "run_apart", lambda name, notebook, files, **environment: notebook)
    link(colab=True)
    write("solutions/b.ipynb", new_code_cell("x = 2"))
    cli.main(["build"])
    assert json.loads(Path("colab/b.ipynb").read_bytes())["cells"][1]["source"] == ["x = 2"]
    assert "solutions/" not in capsys.readouterr().err
    push(".")
    assert link() == LINK
    assert "git tracks solutions/" in capsys.readouterr().err


@pytest.mark.parametrize("encoding", ["cp1252", "gbk"])
def test_gits_output_is_read_as_utf8(encoding, monkeypatch):
    def on_windows(*arguments, **options):
        default = {"encoding": encoding} if options.get("text") else {}
        return run(*arguments, **default | options)

    run = subprocess.run
    monkeypatch.setattr(subprocess, "run", on_windows)
    git("checkout", "-b", "秋")
    write("统计/lessons/é.ipynb", new_code_cell("1"))
    monkeypatch.chdir("统计/lessons")
    link(colab=True, lesson="统计/lessons/é.ipynb")
    push("..")
    assert link(lesson="统计/lessons/é.ipynb") == f"{COLAB}/%E7%A7%8B/%E7%BB%9F%E8%AE%A1/colab/%C3%A9.ipynb"
