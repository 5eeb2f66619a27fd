"""For each number, the way that its text describes; for each function, inputs of any size and sign."""

import teachreg as tr
from teachreg.classroom import exercises
from teachreg.classroom.exercise import Exercise

from ..gather import gathered

OTHER_WAYS = gathered(__name__, "OTHER_WAYS")
WILD = gathered(__name__, "WILD")  # by these, test_mutants.py tells what a changed solution means
LESSONS = [lesson for lesson in exercises.LESSONS if len(tr.exercises(lesson).data)]  # with rows for each id


def calculations(work):
    """The exercises whose answer is a function, or a number worked out from the student's rows."""
    return {name: e for name, e in work.exercises.items() if isinstance(e, Exercise) and e.parameters}
