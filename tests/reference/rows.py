"""Print a digest of the rows that each lesson gives to 300 student ids.

Stored work is graded on those rows, so an entry of rows.json never changes. A new lesson adds its own:

    python tests/reference/rows.py > tests/reference/rows.json
"""

import json
from hashlib import sha256

import teachreg as tr
from teachreg.classroom.exercises import LESSONS

IDS = ["guest", "ada", "李华", "s1015", *(f"s{k:04}" for k in range(296))]


def digest(worksheets):
    tables = (work.data.to_csv(lineterminator="\n") for work in worksheets)
    return sha256("".join(tables).encode()).hexdigest()


if __name__ == "__main__":
    drawn = [lesson for lesson in LESSONS if len(tr.exercises(lesson).data)]
    digests = {lesson: digest(tr.exercises(lesson, student) for student in IDS) for lesson in drawn}
    print(json.dumps(digests, indent=2))
