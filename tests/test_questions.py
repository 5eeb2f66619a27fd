"""Choices, and answers that are a name, a label or a vector."""

import numpy as np
import pandas as pd
import pytest

import teachreg as tr
from teachreg.classroom.choice import Choice
from teachreg.classroom.exercises import LESSONS

ONE = tr.single_choice("one", right="b", replies={"a": "Too low.", "c": "Too high."}, why="It is between.")
MANY = tr.multiple_choice("many", right="ac", replies={"b": "Not b.", "d": "Not d."})
WORK = tr.Worksheet([ONE, MANY])
ABOUT_MEANING = [
    pytest.param(work, exercise, id=name)
    for work in map(tr.exercises, LESSONS)
    for name, exercise in work.exercises.items()
    if isinstance(exercise, Choice) or not exercise.parameters
]


@pytest.mark.parametrize(
    ("name", "answer", "status", "words"),
    [
        *(
            ("one", typed, "right", "Right. It is between.")
            for typed in ["b", " B ", "(b)", "b.", ["b"], "ｂ"]
        ),
        ("one", "a", "wrong", "Not yet. (a) Too low."),
        ("one", "ab", "wrong", "Only one"),
        *(
            ("one", typed, "wrong", "Choose from a, b, c")
            for typed in ["d", "", 2, "between", [["b"]], print]
        ),
        ("one", ..., "blank", "Not attempted"),
        *(("many", typed, "right", "Right.") for typed in ["ac", "c, a", "a and c", {"a", "c"}, "a，c"]),
        ("many", "a", "wrong", "there is more"),
        ("many", "acd", "wrong", "(d) Not d."),
    ],
)
def test_a_choice_is_read_however_it_is_typed(name, answer, status, words):
    verdict = WORK.mark(name, answer)
    assert (verdict.status, words in verdict.message) == (status, True)


def test_choosing_everything_shows_one_reply_and_counts_each():
    verdict = WORK.mark("many", "abcd")
    assert (verdict.message, verdict.mistakes) == ("Not yet. (b) Not b.", ("(b) Not b.", "(d) Not d."))


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("q", {"right": "a", "replies": {"c": "No."}}, "are a, c"),
        ("q", {"right": "a", "replies": {"a": "No.", "b": "No."}}, "either in right or in replies"),
        ("q", {"right": 0, "replies": {"a": "No.", "b": "No."}}, "either in right or in replies"),
        ("q", {"right": "ab", "replies": {"c": "No."}}, "multiple_choice"),
        ("q", {"right": "a", "replies": ["No."]}, "replies maps"),
        ("Which is best?", {"right": "a", "replies": {"b": "No."}}, "name comes first"),
    ],
)
def test_an_authors_slip_in_a_choice_is_named(name, options, words):
    with pytest.raises((ValueError, TypeError), match=words):
        tr.single_choice(name, **options)


@pytest.mark.parametrize(
    ("right", "answer", "words"),
    [
        *(("Adelie", typed, "Right") for typed in ["Adelie", " adelie", ["Adelie"], pd.Series(["Adelie"])]),
        ("Adelie", "Gentoo", "That is the other."),
        ("gentoo", "Gentoo", "That is the other."),
        ("Adelie", "Chinstrap", "Check each step"),
        *(("Adelie", typed, "one name, in quotes") for typed in [3, ["Adelie", "Gentoo"], len, []]),
        ({"x", "z"}, pd.Index(["z", "x"]), "Right"),
        ({"x", "z"}, "x", "Check each step"),
        (["x", "z"], ("x", "z"), "Right"),
        (["x", "z"], ["z", "x"], "their order is not"),
        (["x", "z"], {"x", "z"}, "a list of names"),
        (pd.Series([1.234, -5]), (1.23, -5), "Right"),
        ([1.234, -5], np.array([[1.23], [-5]]), "Right"),
        ([1.234, -5], [1.2, -5], "That is close"),
        ([1.234, -5], [-5, 1.23], "their order is not"),
        ([2, 2], 2, "a list of 2 numbers"),
        ([2, 2], [2, np.nan], "Check each step"),
        (7, 7.001, "Right"),
        (7, 8, "Check each step"),
    ],
)
def test_names_and_vectors_are_marked_and_never_given_away(right, answer, words):
    exercise = tr.exercise(mistakes={"That is the other.": lambda: "Gentoo"})(lambda: right)
    verdict = tr.Worksheet([exercise]).mark("<lambda>", answer)
    assert words in verdict.message
    assert (verdict.status == "right") == (words == "Right")
    assert "Adelie" not in verdict.message and "1.23" not in verdict.message


def test_only_a_number_decides_which_rows_a_student_gets():
    def rows(rng):
        return pd.DataFrame(rng.integers(3, size=(2, 2)), columns=["x", "z"])

    @tr.exercise(mistakes={"That is the least.": lambda data: data.sum().idxmin()})
    def largest(data):
        return data.sum().idxmax()

    @tr.exercise(mistakes={"That is the last.": lambda data: data.iloc[-1]})
    def first(data):
        return data.iloc[0]

    total = tr.exercise()(lambda data: data.x.sum())
    for student in range(40):
        work = tr.Worksheet([ONE, largest, first, total], student, rows)
        assert work.data.equals(tr.Worksheet([total], student, rows).data)
        assert work.mark("largest", work.data.sum().idxmax()).status == "right"
        assert work.mark("first", list(work.data.iloc[0])).status == "right"


def test_a_worksheet_names_its_authors_slips():
    with pytest.raises(TypeError, match="Write data="):
        tr.Worksheet([ONE], lambda rng: 1)
    with pytest.raises(ValueError, match="Two exercises are called one"):
        tr.Worksheet([ONE, MANY, ONE])


@pytest.mark.parametrize(("work", "exercise"), ABOUT_MEANING)
def test_each_of_the_courses_questions_takes_only_its_answer(work, exercise):
    if isinstance(exercise, Choice):
        passed = [key for key in exercise.answers() if work.mark(exercise.name, key).status == "right"]
        assert passed == [exercise.right]
    else:
        assert work.mark(exercise.name, exercise.solution()).status == "right"
        for words, mistake in exercise.mistakes.items():
            assert work.mark(exercise.name, mistake()).mistakes == (words,)
