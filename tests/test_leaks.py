"""No solution or hidden test reaches a students' copy, an assignment, a page or a download."""

import json
from base64 import b64decode
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output, new_raw_cell
from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme, ClearSolutions

from teachreg import cli
from teachreg.classroom.assigned import assignment_source
from teachreg.classroom.companions import companions
from teachreg.classroom.notebooks import metadata, student_copy

from .grader import course  # noqa: F401 (a fixture)

pytestmark = pytest.mark.usefixtures("course")
PICTURE = {"key.png": {"image/png": "SECRET"}}
WHOLE = {"nbgrader": metadata("whole", solution=True, grade=True, points=2)}
TASK = {"nbgrader": metadata("task", task=True, locked=True, points=2)}
SECRETS = {
    "written": new_markdown_cell("Why?\n=== BEGIN SOLUTION ===\nSECRET\n=== END SOLUTION ==="),
    "comment": new_markdown_cell("<!-- BEGIN SOLUTION -->\n\nSECRET\n\n<!-- END SOLUTION -->"),
    "mistyped": new_markdown_cell("**Begin solution**\nSECRET\n_end  solution_"),
    "windows": new_markdown_cell("begin solution\r\nSECRET\r\nend solution\r\n"),
    "picture": new_markdown_cell(
        "BEGIN SOLUTION\n![](attachment:key.png)\nEND SOLUTION", attachments=PICTURE
    ),
    "whole text": new_markdown_cell("SECRET", metadata=WHOLE),
    "whole code": new_code_cell("x = 'SECRET'", metadata=WHOLE),
    "raw": new_raw_cell("BEGIN SOLUTION\nSECRET\nEND SOLUTION"),
    "code": new_code_cell("### BEGIN SOLUTION\nx = 'SECRET'\n### END SOLUTION"),
    "no space": new_code_cell("#BEGIN SOLUTION\nx = 'SECRET'\n#END SOLUTION"),
    "tab": new_code_cell("def f():\n\t# BEGIN SOLUTION\n\treturn 'SECRET'\n\t# END SOLUTION"),
    "same line": new_code_cell("x = 'SECRET'  # BEGIN SOLUTION\n# END SOLUTION"),
    "twice": new_code_cell("# BEGIN SOLUTION\nx = 'SECRET'\n# END SOLUTION\n" * 2),
    "tests": new_code_cell("assert 1\n### BEGIN HIDDEN TESTS\nassert 'SECRET'\n### END HIDDEN TESTS"),
    "mistyped tests": new_code_cell("# begin hidden test\nassert 'SECRET'\n# end hidden test"),
    "tests in text": new_markdown_cell("BEGIN HIDDEN TESTS\nSECRET\nEND HIDDEN TESTS"),
    "scheme": new_markdown_cell("Draw it.\nBEGIN MARK SCHEME\nSECRET\nEND MARK SCHEME", metadata=TASK),
    "stray scheme": new_markdown_cell("Draw it.\nBEGIN MARK SCHEME\nSECRET\nEND MARK SCHEME"),
    "nested": new_markdown_cell("BEGIN SOLUTION\nBEGIN MARK SCHEME\nSECRET\nEND MARK SCHEME\nEND SOLUTION"),
}
REFUSED = {
    "unclosed": new_markdown_cell("BEGIN SOLUTION\nSECRET"),
    "unopened": new_markdown_cell("SECRET\nEND SOLUTION"),
    "one line": new_markdown_cell("BEGIN SOLUTION SECRET END SOLUTION"),
    "mismatched": new_code_cell("# BEGIN HIDDEN TESTS\n'SECRET'\n# END SOLUTION"),
    "defined here": new_code_cell("@tr.exercise()\ndef x(): return 'SECRET'"),
    "keyed here": new_code_cell("q = tr.single_choice('q', right='a', replies={'b': 'SECRET'})"),
}
MODULE = """import teachreg as tr
@tr.exercise()
def word():
    return "SECRET"
pick = tr.single_choice("pick", right="b", replies={"a": "No."}, why="SECRET reason")
work = tr.Worksheet([word, pick])
"""


def lesson(*cells):
    heading = new_markdown_cell("## Work", metadata={"tags": ["exercises"]})
    shown = new_code_cell("print(1)", outputs=[new_output("stream", text="SECRET")])
    return nbformat.from_dict(new_notebook(cells=[shown, heading, *cells], metadata={"widgets": "SECRET"}))


@pytest.mark.parametrize("name", SECRETS)
def test_a_students_copy_and_a_released_assignment_hold_no_secret(name):
    copy = student_copy(lesson(SECRETS[name]))
    assert "SECRET" not in json.dumps(copy)
    assert student_copy(copy) == copy
    released = assignment_source(lesson(SECRETS[name], SECRETS["code"] | {"id": "another"}), "week1")
    for step in (ClearSolutions, ClearHiddenTests, ClearMarkScheme):
        released, _ = step().preprocess(released, {})
    assert "SECRET" not in json.dumps(released)


@pytest.mark.parametrize("name", REFUSED)
@pytest.mark.parametrize(
    "command", ["build", "site out --from solutions", "assignment week1 solutions/a.ipynb"]
)
def test_what_cannot_be_blanked_is_refused_and_nothing_is_written(name, command):
    Path("solutions").mkdir()
    nbformat.write(lesson(REFUSED[name]), "solutions/a.ipynb")
    with pytest.raises(SystemExit, match=r"Students (would|could) see"):
        cli.main(command.split())
    assert [path.name for path in Path().iterdir()] == ["solutions"]


def test_the_site_publishes_no_secret_in_a_page_or_its_download():
    Path("mine").mkdir()
    Path("mine/key.py").write_text(MODULE)
    answer = new_code_cell("# BEGIN SOLUTION\nword = 'SECRET'\n# END SOLUTION")
    choice = [new_markdown_cell("Which?\n\n- (a) one\n- (b) two"), new_code_cell("pick = ...")]
    checks = [new_code_cell(f"work.check('{name}', {name}, hint=True)") for name in ("word", "pick")]
    secrets = [cell for name, cell in SECRETS.items() if name != "whole code"]
    cells = [new_code_cell("from key import work"), answer, checks[0], *choice, checks[1]]
    nbformat.write(lesson(*cells, new_code_cell("work.hint('word')"), *secrets), "mine/a.ipynb")
    cli.main(["site", "out", "--from", "mine"])
    page = BeautifulSoup(Path("out/a.html").read_text("utf-8"), "html.parser")
    archive = ZipFile(BytesIO(b64decode(page.select_one("[download]")["href"].partition(",")[2])))
    assert archive.namelist() == ["a.ipynb", "key.py"]
    assert "SECRET" not in str(page) + "".join(archive.read(name).decode() for name in archive.namelist())
    assert [option["value"] for option in page.select("form input")] == ["a", "b"]


@pytest.mark.parametrize("command", ["build", "site out --from solutions"])
def test_a_solution_with_no_marks_is_found_by_its_check(command):
    Path("solutions").mkdir()
    Path("solutions/key.py").write_text(MODULE)
    cells = ["from key import work", "word = 'SECRET'", "work.check('word', word)"]
    nbformat.write(solved := lesson(*map(new_code_cell, cells)), "solutions/a.ipynb")
    with pytest.raises(SystemExit, match="would see the solution of word"):
        cli.main(command.split())
    assert [path.name for path in Path().iterdir()] == ["solutions"]
    solved.cells[-1].metadata.tags = ["worked-example"]
    nbformat.write(solved, "solutions/a.ipynb")
    cli.main(command.split())
    assert len(list(Path().iterdir())) == 2


def test_only_the_files_that_students_are_told_of_go_with_a_notebook():
    used = [
        "data/flats (1).csv",
        "data/rents.csv",
        "helpers.py",
        "map.png",
        "tools/__init__.py",
        "tools/b.py",
    ]
    unused = ["grades.csv", "key.csv", "fit.html", "other.py", "b.ipynb", ".env", "../outside.csv"]
    for name in [*used, *unused]:
        Path("mine", name).parent.mkdir(parents=True, exist_ok=True)
        Path("mine", name).write_text("")
    Path("mine/helpers.py").write_text(
        "import tools\nRENTS = HERE / 'data' / 'rents.csv'  # not 'grades.csv'"
    )
    solved = lesson(
        new_code_cell(
            "import os, helpers as h\nread('data/flats (1).csv', '../outside.csv', '.env', '.', '')"
        ),
        new_markdown_cell("![](map.png) [next](b.ipynb). Open `fit.html`."),
        new_code_cell("# BEGIN SOLUTION\nimport other\nread('key.csv').save('fit.html')\n# END SOLUTION"),
    )
    assert list(companions(solved, Path("mine/a.ipynb"), Path("mine"))) == list(map(Path, used))
