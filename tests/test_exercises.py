import inspect
import json
import math
import re
import statistics
import warnings
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import teachreg as tr
from teachreg.classroom.exercises import find

from .answers import LESSONS, OTHER_WAYS, calculations
from .reference import rows

STUDENTS = ["guest", *(f"s{k:04}" for k in range(2))]


def typed(exercise, work):
    """The solution that a student is shown, run as they would run it."""
    names = {"np": np, "pd": pd, "tr": tr, "my_cars": work.data}
    exec(exercise.code, names)
    return names[exercise.name]


@pytest.mark.parametrize("lesson", LESSONS)
def test_solutions_pass_and_each_mistake_gets_its_message(lesson):
    for student in STUDENTS:
        work = tr.exercises(lesson, student)
        for name, exercise in calculations(work).items():
            answer = typed(exercise, work)
            answer = answer if exercise.inputs else round(answer, exercise.decimals)
            assert work.mark(name, answer).status == "right", (student, name)
            for message, mistake in exercise.mistakes.items():
                answer = mistake if exercise.inputs else round(mistake(work.data), exercise.decimals)
                verdict = work.mark(name, answer)
                assert verdict.status == "wrong", (student, name)
                assert verdict.message.splitlines()[0] == f"Not yet. {message}", (student, name)


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_blank_passes_nothing(lesson):
    def blank(*arguments):
        raise NotImplementedError

    work = tr.exercises(lesson)
    assert len(work.exercises) >= (1 if lesson == "start" else 3)
    for name, exercise in calculations(work).items():
        assert exercise.right is not exercise.solution
        assert min(len(exercise.hints), len(exercise.mistakes)) >= 2
        for answer in [..., None, *[blank] * bool(exercise.inputs)]:
            assert work.mark(name, answer).status == "blank"
        for answer in [np.nan, np.inf, "", [], lambda *_: None, lambda *_: np.nan, lambda *_: 0]:
            assert work.mark(name, answer).status == "wrong"


@cache
def worksheets(lesson):
    return [tr.exercises(lesson, student) for student in rows.IDS]


@pytest.mark.parametrize("lesson", LESSONS)
def test_each_id_keeps_the_rows_that_the_first_release_gave_it(lesson):
    released = json.loads(Path(rows.__file__).with_suffix(".json").read_text())
    assert rows.digest(worksheets(lesson)) == released[lesson]


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_hundred_ids_get_their_number_right_by_the_printed_solution_and_by_the_text(lesson):
    for work in worksheets(lesson)[:100]:
        (exercise,) = [exercise for exercise in calculations(work).values() if not exercise.inputs]
        answers = [typed(exercise, work), OTHER_WAYS[exercise.name](work.data)]
        for answer in {round(answer, exercise.decimals) for answer in answers}:
            assert work.mark(exercise.name, answer).status == "right", work.student


def test_where_two_trees_boost_differently_both_are_right_and_their_slips_are_named():
    work = tr.exercises("ensembles", "s1015")
    printed, by_boosting = typed(find("boosted"), work), OTHER_WAYS["boosted"](work.data)
    assert abs(printed - by_boosting) > 0.03
    for answer in [printed, by_boosting]:
        assert work.mark("boosted", answer).status == "right"
        assert "correction alone" in work.mark("boosted", answer - work.data.mpg.mean()).message
    assert work.mark("boosted", (printed + by_boosting) / 2).status == "wrong"


def test_late_mistakes_and_other_methods_leave_the_rows_alone_and_no_mistake_is_guessed():
    def work(**options):
        total = tr.exercise(mistakes={"That is the mean.": lambda data: data.x.mean()}, **options)
        return tr.Worksheet(
            [total(lambda data: data.x.sum())], data=lambda rng: pd.DataFrame({"x": rng.random(3)})
        )

    late = {"That is the average.": lambda data: data.x.mean(), "Too many.": lambda data: 50}
    before, after = work(), work(late_mistakes=late, also_right=[lambda data: 70])
    assert after.data.equals(before.data)
    assert after.mark("<lambda>", 50).message == "Not yet. Too many."
    assert after.mark("<lambda>", 70).status == "right"
    assert "That is the" not in after.mark("<lambda>", after.data.x.mean()).message


def by_position(x, y):
    """Sorts the rows, and takes the last of equal cuts."""
    pairs, best = sorted(zip(x, y, strict=True)), (math.inf, None)
    for k in range(1, len(pairs)):
        sides = [[target for _, target in side] for side in (pairs[:k], pairs[k:])]
        total = sum(len(side) * statistics.pvariance(map(float, side)) for side in sides)
        if pairs[k - 1][0] != pairs[k][0] and total <= best[0]:
            best = total, (pairs[k - 1][0] + pairs[k][0]) / 2
    return best[1]


def with_every_neighbour(x, y):
    """Takes a midpoint between equal values too, and sends a row on the cut to the left."""
    cuts = (np.sort(x)[1:] + np.sort(x)[:-1]) / 2
    return min(cuts, key=lambda cut: sum(len(side) * side.var() for side in (y[x <= cut], y[x > cut])))


def by_a_stump(x, y):
    rules = {"cp": 0, "minsplit": 2, "minbucket": 1, "maxdepth": 1}
    stump = tr.decision_tree("y ~ x", pd.DataFrame({"x": x, "y": y}), **rules)
    return float(re.sub(r"x[<>=]+", "", stump.nodes.rule[2]))


def by_cross_validate(x, y, fold):
    frame = pd.DataFrame({"x": x, "y": y})
    result = tr.cross_validate("y ~ x", frame, {"line": tr.linear_regression}, fold, metric="nmse_by_fold")
    return result.scores.line.mean()


def last_of_the_best(splits, xerror, xstd):
    best = max(k for k, error in enumerate(xerror) if error == min(xerror))
    return next(int(n) for n, error in zip(splits, xerror, strict=True) if error - xerror[best] <= xstd[best])


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("rmse", lambda y, h: np.linalg.norm(y - h) / math.sqrt(len(y))),
        ("rmse", lambda y, h: (sum((y[k] - h[k]) ** 2 for k in range(len(y))) / len(y)) ** 0.5),
        ("r_squared", lambda y, h: 1 - np.mean((y - h) ** 2) / np.var(y)),
        ("one_step", lambda x, y, a, b, r: [a - r * np.mean(e := a + b * x - y), b - r * (e @ x) / len(x)]),
        ("cost", lambda X, y, t: sum((np.dot(X[k], t) - y[k]) ** 2 for k in range(len(X))) / 2 / len(X)),
        ("gradient", lambda X, y, t: [np.mean((X @ t - y) * column) for column in X.T]),
        ("best_theta", lambda X, y: np.linalg.inv(X.T @ X) @ X.T @ y),
        ("best_theta", lambda X, y: np.linalg.pinv(X) @ y),
        ("best_parabola", lambda x, y: np.polyfit(x, y, 2)[::-1]),
        ("best_parabola", lambda x, y: np.linalg.inv((X := np.vander(x, 3, True)).T @ X) @ X.T @ y),
        ("adjusted_r2", lambda sse, sst, n, p: (r2 := 1 - sse / sst) - (1 - r2) * p / (n - p - 1)),
        ("bic", lambda sse, sst, n, p: n * math.log(sse) + (p + 1 - n) * math.log(n)),
        ("deviance", lambda y: (len(y) - 1) * np.var(y, ddof=1)),
        ("deviance", lambda y: y @ y - y.sum() ** 2 / len(y)),
        ("best_threshold", by_position),
        ("best_threshold", with_every_neighbour),
        ("best_threshold", by_a_stump),
        ("chosen_splits", last_of_the_best),
        ("gini", lambda counts: sum(n / sum(counts) * (1 - n / sum(counts)) for n in counts)),
        ("nmse", lambda _, y, h: np.mean((y - h) ** 2) / np.var(y)),
        ("cross_validated", by_cross_validate),
        ("share_left_out", lambda sample: np.mean([k not in sample for k in range(len(sample))])),
        ("out_of_bag", lambda p, drawn: statistics.fmean(p[k] for k in range(len(p)) if not drawn[k])),
    ],
)
def test_a_right_answer_may_be_written_in_another_way(name, answer):
    verdict = tr.Worksheet([find(name)]).mark(name, answer)
    assert verdict.status == "right", verdict.message


def test_the_smallest_failing_input_is_shown_with_both_answers():
    def r_squared(y, predicted):
        return max(0, find("r_squared").solution(y, predicted))

    assert tr.exercises("line").mark("r_squared", r_squared).message.splitlines() == [
        "Not yet. R² is below 0 when a model is worse than the baseline. Do not stop it at 0.",
        "Try this input:",
        "  y = [1, 2, 6]",
        "  predicted = [6, 2, 1]",
        f"Your r_squared gives 0, and it should give {1 - 50 / 14:.7g}.",
    ]
    total = tr.exercise(inputs=lambda rng: (rng.random(rng.integers(1, 9)),))(lambda x: x.sum())
    message = tr.Worksheet([total]).mark("<lambda>", lambda x: x[:2].sum()).message
    assert len(json.loads(re.search(r"x = (.*)", message)[1])) == 3


def test_a_mistake_is_not_named_when_it_explains_only_some_of_the_results():
    def rmse(y, predicted):
        return np.mean((y - predicted) ** 2) if len(y) < 7 else 1

    assert tr.exercises("line").mark("rmse", rmse).message.startswith("Not yet.\n")


@pytest.mark.parametrize(
    ("name", "answer", "words"),
    [
        ("gradient", lambda X, y, t: t[:, None], "a column, with the shape (2, 1). Make it flat"),
        ("gradient", lambda X, y, t: t[None], "a table of one row"),
        ("gradient", lambda X, y, t: y, "returned 3 numbers. It should return 2 numbers."),
        ("gradient", lambda X, y, t: 1, "a single number. It should return 2 numbers."),
        ("gradient", lambda X, y, t: X, "the shape (3, 2)"),
        ("gradient", lambda X, y, t: (v for v in t), "a generator, which has not run yet. Put list"),
        ("one_step", lambda x, y, a, b, alpha: (a, b * x), "not every part is a single number"),
        ("rmse", lambda y, h: abs(y - h), "2 numbers, as many as y has"),
        ("rmse", lambda y, h: (1, 2), "a tuple of 2 values"),
        ("rmse", lambda y, h: [1], "holds one number"),
        ("rmse", lambda y, h: (v for v in y), "Is a sum(...) missing"),
        ("rmse", lambda y, h: y.mean, "returned a function"),
        ("rmse", lambda y, h: {}, "the type dict"),
    ],
)
def test_a_wrong_shape_is_described(name, answer, words):
    message = tr.Worksheet([find(name)]).mark(name, answer).message
    assert words in message
    assert "y = [" in message


def test_what_a_function_prints_is_shown_for_the_failing_input_alone(capsys):
    def rmse(y, predicted):
        print("errors", y - predicted)
        return 7

    message = tr.exercises("line").mark("rmse", rmse).message
    assert message.endswith("printed:\nerrors [-3. -7.]")
    assert capsys.readouterr().out == ""


def test_an_instructors_draws_are_the_same_for_all_and_those_with_no_answer_are_left_out():
    @tr.exercise(inputs=lambda rng: (int(rng.integers(20)),), mistakes={"One less.": lambda n: 1 / (n - 1)})
    def share(n):
        return 1 / n

    for student in STUDENTS:
        work = tr.Worksheet([share], student=student)
        assert work.mark("share", lambda n: 1 / n).status == "right"
        assert "n = 19" in work.mark("share", lambda n: 1 / min(n, 18)).message


def test_a_right_answer_gets_no_hint_and_uses_none_up(capsys):
    work = tr.exercises("line")
    work.check("rmse", find("rmse").solution, hint=True)
    assert "Hint" not in capsys.readouterr().out
    work.check("rmse", lambda y, predicted: 7, hint=True)
    assert re.findall(r"Hint \d", capsys.readouterr().out) == ["Hint 1"]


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
    answer, cars = typed(work.exercises["first_residual"], work), work.data
    cars["mpg"] = 0
    assert work.mark("first_residual", answer).status == work.mark("rmse", rmse).status == "right"


def test_a_number_may_be_a_one_row_series_and_its_value_is_never_given_away():
    work = tr.exercises("start")
    mean = work.data.mpg.mean()
    assert work.mark("mean_mpg", pd.Series([mean])).status == "right"
    assert "is close" in work.mark("mean_mpg", mean + 0.02).message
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
    return tr.Worksheet([exercise], data=lambda rng: pd.DataFrame({"x": [1.0, 4.0, 9.0]}))


def test_a_whole_number_is_not_right_when_it_is_out_by_one():
    work = worksheet(lambda data: data.x.sum(), decimals=0)
    assert [work.mark("<lambda>", guess).status for guess in (13, 14, 15)] == ["wrong", "right", "wrong"]


@pytest.mark.parametrize(
    ("solution", "options", "words"),
    [
        (lambda data: -0.0077, {}, "and 0 give the same.*more decimals"),
        (lambda x: x.var(), {"inputs": lambda rng: (rng.normal(size=5) * 1e-5,)}, "and 0 give the same"),
        (lambda x: x.var(), {"inputs": lambda rng: rng.normal(size=5)}, "must be a tuple"),
        (lambda data: 5, {"mistakes": {"A name.": lambda data: "weight"}}, "must return one number"),
        (lambda data: None, {}, "must return a number, a name"),
        (lambda data: np.eye(2), {}, "must return a number, a name"),
        (lambda data: 1, {"hints": "Count."}, "hints is a list"),
        (lambda data: 1, {"also_right": len}, "also_right is a list"),
        (lambda data: 1, {"edges": [(1,)]}, "needs inputs too"),
        (lambda x: x, {"inputs": lambda rng: (1,), "also_right": [abs]}, "for an answer that is a number"),
        (lambda x: x, {"inputs": lambda rng: (1,), "edges": [1]}, "must be a tuple"),
        (lambda x: np.mean(x), {"inputs": lambda rng: ([1],), "edges": [([],)]}, "have a finite answer"),
        (lambda x: np.nan, {"inputs": lambda rng: (1,)}, "have a finite answer"),
        (lambda x: int("seven"), {"inputs": lambda rng: (1,)}, "invalid literal"),
    ],
)
def test_an_authors_slip_is_reported_to_the_author(solution, options, words):
    with pytest.raises((ValueError, TypeError), match=words):
        worksheet(solution, **options).mark("<lambda>", solution)


def test_source_shows_the_code_that_runs():
    from teachreg.algorithms.descent import cost

    assert inspect.getsource(cost).strip() in tr.source("descent.cost")._repr_markdown_()
    with pytest.raises(ValueError, match="has no 'cost'"):
        tr.source("cost")
