"""Each translation is whole and up to date, and says the same numbers, blanks and code as the English."""

import ast
import csv
import os
import re
import subprocess
import sys
from pathlib import Path
from string import Formatter

import nbformat
import pytest
from babel.messages.pofile import read_po
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import teachreg as tr
from teachreg import cli
from teachreg.classroom import translations
from teachreg.classroom.editions import sources
from teachreg.classroom.notebooks import exercises_in, student_copy
from teachreg.classroom.options import OPTION
from teachreg.classroom.prose import Prose
from teachreg.classroom.tags import has_tag
from teachreg.language.catalogues import LOCALE, catalogue, languages
from teachreg.language.comments import with_translated_comments
from teachreg.language.messages import in_language, say, series

from .grader import course, nbgrader  # noqa: F401 (a fixture)
from .remedies import CASES
from .test_remedies import refusal

ROOT = Path(__file__).parents[1]
OTHERS = languages()[1:]
SOURCES = sources(ROOT / "solutions")
TRANSLATED = [name for name, source in SOURCES.items() if source.prose]
CHINESE = re.compile("[\u4e00-\u9fff]")


def messages(path):
    with path.open("rb") as file:
        return {message.id: message for message in read_po(file) if message.id}


def blanks(text):
    return {field[1:] for field in Formatter().parse(text) if field[1] is not None}


def numbers(text):
    """Those with decimals or several digits. A small whole number may be a word in one language."""
    return set(re.findall(r"\d+\.\d+|\d{3,}", re.sub(r"(?<=\d),(?=\d{3})", "", text)))


@pytest.mark.parametrize("language", OTHERS)
def test_every_message_is_translated_and_compiled_with_its_blanks_and_numbers(language):
    translation, faults = messages(LOCALE / f"{language}.po"), []
    assert translation.keys() == messages(LOCALE / "teachreg.pot").keys(), "run scripts/make_catalogue.py"
    for key, message in translation.items():
        if message.pluralizable:
            english, texts, compiled = key[1], message.string, catalogue(language).ngettext(*key, 2)
        else:
            english, texts, compiled = key, [message.string], catalogue(language).gettext(key)
        alike = all(
            text and (blanks(text), numbers(text)) == (blanks(english), numbers(english)) for text in texts
        )
        if not (alike and compiled in texts):
            faults.append(f"{english} → {texts}")
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("language", OTHERS)
def test_every_lesson_is_translated(language):
    english = [name for name, source in SOURCES.items() if not source.edition]
    assert [name for name in english if language / name not in TRANSLATED] == []


def essence(cell):
    """What a translation must keep."""
    if cell.cell_type == "code":
        return ast.dump(
            ast.parse(re.sub(r"(?m)^tr\.set_language.*|(?<=NotImplementedError)\(.*", "", cell.source))
        )
    text = cell.source
    return {
        "numbers": numbers(text),
        "formulas": [
            re.sub(r"\\text\{.*?\}|\s", "", found) for found in re.findall(r"(?s)\$\$.*?\$\$", text)
        ],
        "links": re.findall(r"\]\(([^#)]+)\)", text),
        "headings": re.findall(r"(?m)^(#+) (\d+\.)?", text),
        "options": OPTION.findall(text),
        "folds": text.count("</details>"),
    }


@pytest.mark.parametrize("name", TRANSLATED, ids=str)
def test_a_translated_lesson_has_the_code_numbers_and_formulas_of_the_english(name):
    source = SOURCES[name]
    built, english = (nbformat.read(ROOT / "lessons" / each, 4) for each in (name, Path(*name.parts[1:])))
    assert [cell.source for cell in built.cells] == [
        cell.source for cell in student_copy(source.solved()).cells
    ]
    assert translations.language_of(built) == source.edition
    prose = Prose(source.path.parent, set())
    for cell, original in zip(built.cells, english.cells, strict=True):
        assert (cell.metadata, essence(cell)) == (original.metadata, essence(original)), cell.source
        if cell.cell_type == "code":
            assert cell.execution_count, "run teachreg build"
        else:
            assert cell.source != original.source
            spans = [set(re.findall(r"`([^`\n]+)`", each.source)) for each in (cell, original)]
            assert spans[0] >= spans[1], cell.source
            shown = prose.html(cell.source, cell)
            assert not any(
                "**" in text for text in shown.find_all(string=True) if not text.find_parent("code")
            )
            assert has_tag(cell, "answer") == bool(shown.details)
    assert not prose.faults


def test_a_change_to_the_english_stops_its_translation_until_that_is_changed(tmp_path):
    solution = "Why?\nBEGIN SOLUTION\nBecause.\nEND SOLUTION"
    english = new_notebook(cells=[new_markdown_cell(solution), new_code_cell("x = 1")])
    (path := tmp_path / "a.md").write_text(
        translations.template(english).replace("Why?", "为什么？"), "utf-8"
    )
    chinese = translations.translated(english, path, "zh")
    assert chinese.cells[1].source == 'import teachreg as tr\n\ntr.set_language("zh")\nx = 1'
    assert student_copy(chinese).cells[0].source.startswith("为什么？\n*双击")

    english.cells[0].source += " "
    line = re.search("<!--.*-->", str(refusal(lambda: translations.translated(english, path, "zh"))))[0]
    path.write_text(f"{line}\n为什么？因为。", "utf-8")
    refusal(lambda: translations.translated(english, path, "zh"), "BEGIN and END marks")
    path.write_text(f"{line}\n{solution}", "utf-8")
    assert translations.translated(english, path, "zh").cells[0].source == solution


def test_the_comments_of_shown_code_are_translated_and_the_code_is_not():
    english = tr.source("descent.descend", "descent.cost").code
    with in_language("zh"):
        chinese = tr.source("descent.descend", "descent.cost").code
        assert with_translated_comments("%time x = '# (") == "%time x = '# ("
    assert all(CHINESE.search(comment) for comment in re.findall("#.*", chinese))
    assert len({re.sub(r'(?s)""".*?"""|#[^\n]*|\s', "", code) for code in (english, chinese)}) == 1


@pytest.mark.parametrize(
    ("variables", "expected"),
    [({"LANG": "zh_CN.UTF-8", "LANGUAGE": "zh_CN"}, False), ({"TEACHREG_LANGUAGE": "zh-CN"}, True)],
)
def test_only_our_own_variable_chooses_the_language(variables, expected):
    command = [sys.executable, "-Xutf8", "-m", "teachreg", "--help"]
    assert (
        bool(CHINESE.search(subprocess.check_output(command, env=os.environ | variables).decode()))
        == expected
    )


def test_a_language_can_be_set_and_an_unknown_one_changes_nothing(cars, tmp_path):
    tr.set_language("ZH")
    refusal(lambda: tr.set_language("zh-TW"), "zh-TW … en … zh")
    page = tr.FitLine("mpg ~ weight", cars).save(tmp_path / "a.html").read_text("utf-8")
    assert '<html lang="zh-CN">' in page and say("Next step") == "下一步"
    tr.set_language("en")
    assert say("Next step") == "Next step"


def test_a_blank_has_spaces_round_it_only_where_it_holds_latin():
    with in_language("zh"):
        lists = [series(items) for items in (["x", "z"], ["房屋 面积", "z"], ["x", "价格"])]
    assert lists == ["x 和 z", "房屋 面积和 z", "x 和价格"]


def test_every_refusal_is_in_chinese():
    with in_language("zh"):
        assert [name for name, case in CASES.items() if not CHINESE.search(str(refusal(case.mistake)))] == []


@pytest.mark.usefixtures("course")
def test_lessons_and_links_come_in_the_language_that_is_asked_for(capsys):
    for folder, language in [("en", "en"), ("zh", "zh"), ("en", "zh")]:
        cli.main(["lessons", folder, "--language", language])
    assert len(capsys.readouterr().out.splitlines()) == 4  # the last one says that those are English
    names = [
        sorted(path.relative_to(folder) for path in Path(folder).rglob("*.ipynb")) for folder in ("en", "zh")
    ]
    assert names[0] == names[1]
    assert [translations.language_of(nbformat.read(f"{f}/00_start.ipynb", 4)) for f in ("en", "zh")] == [
        None,
        "zh",
    ]
    cli.main(["links", "https://example.org/a/b", "--language", "zh"])
    assert capsys.readouterr().out.splitlines()[::2] == [f"lessons/zh/{n.as_posix()}" for n in names[0]]


@pytest.mark.usefixtures("course")
def test_the_site_links_each_page_to_its_twin():
    english = new_notebook(cells=[new_markdown_cell("# One\n\n[Again](a.ipynb)")])
    Path("mine/zh").mkdir(parents=True)
    nbformat.write(english, "mine/a.ipynb")
    Path("mine/zh/a.md").write_text(translations.template(english).replace("One", "一"), "utf-8")
    for language, en, zh in [("en", "", "zh"), ("zh", "en", "")]:
        cli.main(["site", language, "--from", "mine", "--language", language])
        for name in ("a.html", "index.html"):
            paths = {"en": Path(language, en, name), "zh-CN": Path(language, zh, name)}
            for (tag, path), twin in zip(paths.items(), reversed(paths.values()), strict=True):
                page = BeautifulSoup(path.read_text("utf-8"), "html.parser")
                link = page.select_one("[rel=alternate]")
                assert (page.html["lang"], link.text) == (tag, "中文" if tag == "en" else "English")
                assert (path.parent / link.extract()["href"]).resolve() == twin.resolve()
                assert bool(CHINESE.search(page.body.text)) == (tag != "en")
                assert page.select_one("main a")["href"] == "a.html"


@pytest.mark.usefixtures("course")
def test_an_assignment_grades_the_same_in_either_language():
    cli.main(["new", "课", "--language", "zh"])
    cli.main(["assignment", "zh", "0", "课/solutions/课.ipynb", "--language", "zh"])
    nbgrader("generate_assignment zh")
    in_english = tr.exercises("start", "李华")
    answers = {name: exercise.code for name, exercise in in_english.exercises.items()}
    answers["mean_mpg"] = f"mean_mpg = {in_english.data.mpg.mean():.2f}"
    Path("submitted/li/zh").mkdir(parents=True)
    for path in Path("release/zh").glob("*.ipynb"):
        notebook = nbformat.read(path, 4)
        assert all(CHINESE.search(cell.source) for cell in notebook.cells if cell.cell_type == "markdown")
        for cell in notebook.cells:
            cell.source = cell.source.replace('"guest"', '"李华"')
        for name, answer, _ in exercises_in(notebook):
            answer.source = answers.get(name, f"{name} = 0")
        nbformat.write(notebook, Path("submitted/li/zh", path.name))
    nbgrader("autograde zh", "export")
    (row,) = csv.DictReader(Path("grades.csv").read_text("utf-8").splitlines())
    assert (float(row["score"]), float(row["max_score"])) == (len(answers), len(answers) + 2)
    assert "还不对" in Path("autograded/li/zh/zh_课.ipynb").read_text("utf-8")
