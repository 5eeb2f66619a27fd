"""All that a user reads comes from the catalogue, in whole sentences with named blanks."""

import ast
import gettext
import re
import subprocess
import sys
from pathlib import Path
from string import Formatter

import pytest
from babel.messages.pofile import read_po

import teachreg as tr
from teachreg.errors import Mistake
from teachreg.language.messages import speaking

from .remedies import CASES
from .samples import WIDGETS
from .screen import Screen
from .test_inputs import BASE, FUNCTIONS, each

PACKAGE = Path(tr.__file__).parent
SOURCES = {path.relative_to(PACKAGE).as_posix(): path for path in sorted(PACKAGE.rglob("*.py"))}
MESSAGES = {"say": 1, "message": 1, "say_counted": 2}  # how many of each call's first arguments are messages
PROSE = re.compile(r"[A-Za-z]{2}[,.:;]? +[A-Za-z]{2}|(^[A-Z]| )[A-Za-z]{2,}\.( |$)|^ [a-z]{2,}|[a-z]{2} $")


def called(node):
    return ast.unparse(node.func) if isinstance(node, ast.Call) else None


def is_text(node):
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


@each("path", SOURCES)
def test_no_prose_in_the_source_bypasses_the_catalogue(path):
    """Code, markup and R's printed formats stay as they are. A comment `# untranslated` marks them."""
    source = path.read_text("utf-8")
    lines, found = source.splitlines(), []

    def visit(node, statement):
        statement = node if isinstance(node, ast.stmt) else statement
        if isinstance(node, ast.Expr) and is_text(node.value):  # a docstring
            return
        if is_text(node) and PROSE.search(node.value):
            first, last = (statement.lineno, statement.end_lineno)
            if "# untranslated" not in "".join(lines[first - 1 : last]):
                found.append(f"line {node.lineno}: {node.value[:60]!r}")
        skipped = node.args[: MESSAGES.get(called(node), 0)] if called(node) else []
        for child in ast.iter_child_nodes(node):
            if child not in skipped and not (called(node) or "").startswith("re."):
                visit(child, statement)

    visit(ast.parse(source), None)
    assert not found, "\n".join(found)


@each("path", SOURCES)
def test_a_message_is_written_out_and_its_blanks_are_named(path):
    calls = [node for node in ast.walk(ast.parse(path.read_text("utf-8"))) if called(node)]
    filling = {call.args[0]: call.keywords for call in calls if called(call) == "filled"}
    for call in calls:
        texts = call.args[: MESSAGES.get(called(call), 0)]
        where = f"line {call.lineno}"
        assert not any(isinstance(text, ast.JoinedStr | ast.BinOp | ast.IfExp) for text in texts), where
        if texts and all(map(is_text, texts)) and called(call) != "message":
            blanks = {name for text in texts for _, name, _, _ in Formatter().parse(text.value)} - {None}
            given = {keyword.arg for keyword in [*call.keywords, *filling.get(call, [])]}
            if given or len(texts) == 2:
                assert None in given or blanks - {"n"} == given - {"n"}, where
            else:
                assert not any(blank.isidentifier() for blank in blanks), where


def test_the_catalogue_lists_the_messages_of_the_source(tmp_path):
    def listed(path):
        with path.open("rb") as file:
            return {message.id for message in read_po(file)}

    script = PACKAGE.parent / "scripts" / "make_catalogue.py"
    subprocess.run([sys.executable, script, tmp_path / "now.pot"], check=True)
    kept = listed(PACKAGE / "language" / "locale" / "teachreg.pot")
    assert kept == listed(tmp_path / "now.pot"), "run python scripts/make_catalogue.py"


class Pseudo(gettext.NullTranslations):
    """English in accented letters, so that any plain word has not come through here."""

    ACCENTS = str.maketrans("abcdefghijklmnopqrstuvwxyz", "áƀçðéƒĝĥíĵķļɱñóþǫŕšţúṽŵẋýž")

    def gettext(self, message):
        return re.sub(
            r"\{[^{}]*\}|[a-z]", lambda m: m[0] if m[0][0] == "{" else m[0].translate(self.ACCENTS), message
        )

    def ngettext(self, one, many, n):
        return self.gettext(one if n == 1 else many)


def plain_words(text, *own):
    """The English words in a text, but for those of the user's own formula, columns and labels."""
    theirs = " ".join(map(str, own))
    return sorted({word for word in re.findall(r"[A-Za-z]*[a-z]{3}[a-z]*", text) if word not in theirs})


def words_of(design):
    labels = [column.labels for column in [design.target, *design.features]]
    return [design.formula.text, *design.index, *design.names, *labels]


@each(
    "make",
    {name: make for name, make in WIDGETS.items() if not name.endswith(("-wide", "-names", "-scales"))},
)
def test_a_widget_in_another_language_shows_no_english(make):
    with speaking(Pseudo()):
        widget = make()
        steps = {*range(min(widget.n_steps, 9)), widget.n_steps - 1}
        text = "\n".join([repr(widget), *(Screen(widget, step, speed=1).everything for step in steps)])
        text += "\n".join(re.findall(r">([^<{}]+)</t", widget._picture()))
    assert plain_words(text, *words_of(widget.result.design), "linear", "tree") == []  # the models' keys


@each("function", FUNCTIONS)
def test_a_result_in_another_language_has_no_english_above_its_table(function):
    with speaking(Pseudo()):
        result = function("y ~ .", BASE.assign(x=BASE.x[9:], one=1))
        lines = [result.outcome] if function is tr.decision_tree else result._show()[0]
    assert plain_words("\n".join(lines), *words_of(result.design), "linear", "tree") == []


@each("case", CASES)
def test_a_refusal_in_another_language_has_no_english_phrase(case):
    with speaking(Pseudo()), pytest.raises(Mistake) as caught:
        case.mistake()
    # Single words are names from the call.
    unquoted = re.sub(r"'[^']*'|`[^`]*`|%pip .*", "", str(caught.value))
    assert re.findall(r"\b[a-z]{2,} [a-z]{2,}\b", unquoted) == []
