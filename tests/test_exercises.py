import inspect
import warnings

import numpy as np
import pandas as pd
import pytest

import teachreg as tr
from teachreg.classroom.exercises import LESSONS

STUDENTS = ["guest", *(f"s{k:04}" for k in range(9))]


def typed(exercise, work):
    """The solution that a student is shown, run as they would run it."""
    names = {"np": np, "pd": pd, "tr": tr, "my_cars": work.data}
    exec(exercise.code, names)
    return names[exercise.name]


@pytest.mark.parametrize("lesson", LESSONS)
def test_solutions_pass_and_each_mistake_gets_its_message(lesson):
    for student in STUDENTS:
        work = tr.exercises(lesson, student)
        for name, exercise in work.exercises.items():
            answer = typed(exercise, work)
            answer = answer if exercise.inputs else round(answer, exercise.decimals)
            assert work.mark(name, answer).status == "right", (student, name)
            for message, mistake in exercise.mistakes.items():
                answer = mistake if exercise.inputs else round(mistake(work.data), exercise.decimals)
                verdict = work.mark(name, answer)
                assert (verdict.status, verdict.message) == ("wrong", f"Not yet. {message}"), (student, name)


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_blank_passes_nothing(lesson):
    def blank(*arguments):
        raise NotImplementedError

    work = tr.exercises(lesson)
    assert len(work.exercises) >= (1 if lesson == "start" else 3)
    for name, exercise in work.exercises.items():
        assert exercise.right is not exercise.solution
        assert min(len(exercise.hints), len(exercise.mistakes)) >= 2
        for answer in [..., None, *[blank] * bool(exercise.inputs)]:
            assert work.mark(name, answer).status == "blank"
        for answer in [np.nan, np.inf, "", [], lambda *_: None, lambda *_: np.nan, lambda *_: 0]:
            assert work.mark(name, answer).status == "wrong"


def test_an_id_picks_the_rows():
    ada = tr.exercises("line", "ada")
    assert ada.data.equals(tr.exercises("line", " Ada ").data)
    assert tr.exercises("line", 42).data.equals(tr.exercises("line", "42").data)
    answer = typed(ada.exercises["first_residual"], ada)
    assert tr.exercises("line", "bo").mark("first_residual", answer).status == "wrong"


def test_changing_the_data_or_the_arguments_does_not_change_the_answer():
    def rmse(y, predicted):
        y -= predicted
        return np.sqrt(np.mean(y**2))

    work = tr.exercises("line")
    answer, rows = typed(work.exercises["first_residual"], work), work.data
    rows["mpg"] = 0
    assert work.mark("first_residual", answer).status == work.mark("rmse", rmse).status == "right"


def test_a_number_may_be_a_one_row_series_and_its_value_is_never_given_away():
    work = tr.exercises("start")
    mean = work.data.mpg.mean()
    assert work.mark("mean_mpg", pd.Series([mean])).status == "right"
    assert "Close" in work.mark("mean_mpg", mean + 0.02).message
    assert "one number" in work.mark("mean_mpg", (23, 5)).message
    assert f"{mean:.1f}"[:2] not in work.mark("mean_mpg", -1).message


def test_an_unknown_mistake_is_shown_on_an_input_and_an_exception_with_its_line():
    def broken(y, predicted):
        return y.average()

    work = tr.exercises("line")
    unknown = work.mark("rmse", lambda y, predicted: 7).message
    assert "y = [" in unknown
    assert "gives 7, and it should give" in unknown
    assert "return y.average()" in work.mark("rmse", broken).message
    assert "<b>" not in work.mark("rmse", lambda y, predicted: int("<b>"))._repr_html_()


def test_a_caret_and_a_leftover_variable_are_named():
    work, notebook = tr.exercises("line"), {"np": np, "sst": np.float64(900)}
    exec("def r_squared(y, predicted): return 1 - np.sum((y - predicted) ** 2) / sst", notebook)
    assert "takes sst from an earlier cell" in work.mark("r_squared", notebook["r_squared"]).message
    assert "x**2, not x^2" in work.mark("rmse", lambda y, h: np.sqrt(np.mean((y - h) ^ 2))).message


def test_a_warning_in_a_right_answer_is_not_passed_on_to_nbgrader(recwarn):
    def rmse(y, predicted):
        warnings.warn("old", DeprecationWarning, stacklevel=1)
        return np.sqrt(np.mean((y - predicted) ** 2))

    assert tr.exercises("line").mark("rmse", rmse).status == "right"
    assert not recwarn


@pytest.mark.parametrize("solutions", [True, False])
def test_hints_come_one_at_a_time_and_then_the_solution(capsys, solutions):
    work = tr.exercises("line")
    work.solutions = solutions
    texts, seen = [*work.exercises["rmse"].hints, "def rmse(y, predicted):\n    return np.sqrt"], []
    for _ in range(3):
        work.check("rmse", ..., hint=True)
        out = capsys.readouterr().out
        seen.append([text in out for text in texts])
    assert seen == [[True, False, False], [True, True, False], [True, True, solutions]]


def test_misspelt_names_get_the_choices():
    with pytest.raises(ValueError, match="descent"):
        tr.exercises("decent")
    with pytest.raises(ValueError, match="rmse"):
        tr.exercises("line").check("rsme", 1)


def test_a_mistake_that_is_no_mistake_is_reported_to_its_author():
    @tr.exercise(inputs=lambda rng: (rng.random(3),), mistakes={"Take abs.": lambda x: x.sum()})
    def size(x):
        return np.abs(x).sum()

    with pytest.raises(ValueError, match=r"Take abs.*same numbers"):
        tr.Worksheet([size]).check("size", size.solution)


def worksheet(solution, **options):
    exercise = tr.exercise(**options)(solution)
    return tr.Worksheet([exercise], lambda rng: pd.DataFrame({"x": [1.0, 4.0, 9.0]}))


def test_a_whole_number_is_not_right_when_it_is_out_by_one():
    work = worksheet(lambda data: data.x.sum(), decimals=0)
    assert [work.mark("<lambda>", guess).status for guess in (13, 14, 15)] == ["wrong", "right", "wrong"]


@pytest.mark.parametrize(
    ("solution", "options", "words"),
    [
        (lambda data: -0.0077, {}, "and '0' give the same.*more decimals"),
        (lambda x: x.var(), {"inputs": lambda rng: (rng.normal(size=5) * 1e-5,)}, "and '0' give the same"),
        (lambda x: x.var(), {"inputs": lambda rng: rng.normal(size=5)}, "must be a tuple"),
        (lambda data: "weight", {}, "must return one number"),
        (lambda data: data.x, {}, "must return one number"),
        (lambda data: 1, {"hints": "Count."}, "hints is a list"),
    ],
)
def test_an_authors_slip_is_reported_to_the_author(solution, options, words):
    with pytest.raises((ValueError, TypeError), match=words):
        worksheet(solution, **options).mark("<lambda>", solution)


def test_source_shows_the_code_that_runs():
    from teachreg.algorithms.descent import cost

    assert inspect.getsource(cost).strip() in tr.source("descent.cost")._repr_markdown_()
