"""A first lesson that already works, for an instructor to change."""

import json
import re
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from ..data import datasets
from ..language.messages import language, say
from .course import SOLVED
from .tags import EXERCISES, NEEDS_NOTEBOOK, QUESTION, Cell
from .translations import set_language_in
from .writing import write_whole

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}  # untranslated
MODULE = '''"""{about}"""

from pathlib import Path

import numpy as np

import teachreg as tr


def my_rows(rng):
    """{rows}"""
    return tr.read_table(Path(__file__).parent / "{table}").sample(20, random_state=rng)


def line(data):
    return tr.linear_regression("body_mass_g ~ flipper_length_mm", data)


@tr.exercise(
    decimals=1,
    hints=[{fit}],
    mistakes={{{intercept}: lambda data: line(data).coef.iloc[0]}},
)
def slope(my_data):
    return tr.linear_regression("body_mass_g ~ flipper_length_mm", my_data).coef["flipper_length_mm"]


@tr.exercise(
    inputs=lambda rng: (rng.integers(10, 40, 5), rng.integers(10, 40, 5)),
    hints=[{start}],
    mistakes={{
        {cancel}: lambda y, h: np.mean(y - h),
        {total}: lambda y, h: np.sum(np.abs(y - h)),
    }},
)
def mae(y, predicted):
    return np.mean(np.abs(y - predicted))


def worksheet(student):
    return tr.Worksheet([slope, mae], student, my_rows)
'''  # untranslated
IMPORTS = """import numpy as np

import teachreg as tr
from {module} import worksheet

data = tr.read_table("{table}")
data.head()"""  # untranslated
WIDGET = 'tr.FitLine("body_mass_g ~ flipper_length_mm", data[::12], controls=["line"])'  # untranslated
STUDENT = 'STUDENT = "guest"'  # untranslated
SETUP = "work = worksheet(STUDENT)\nmy_data = work.data\nmy_data.head()"  # untranslated
SLOPE = """# BEGIN SOLUTION
slope = tr.linear_regression("body_mass_g ~ flipper_length_mm", my_data).coef["flipper_length_mm"]
# END SOLUTION"""  # untranslated
MAE = """def mae(y, predicted):
    # BEGIN SOLUTION
    return np.mean(np.abs(y - predicted))
    # END SOLUTION"""  # untranslated


def start(project: Path) -> list[Path]:
    """Write PROJECT/solutions. Its files are named for the project, so that two can share an assignment."""
    name = re.sub(r"\W+", "_", project.resolve().name).strip("_") or "lesson"
    module, table = f"exercises_{name}", f"{name}.csv"
    penguins = datasets.penguins()[["species", "flipper_length_mm", "body_mass_g"]].dropna()
    notebook = new_notebook(cells=_cells(module, table), metadata={"kernelspec": KERNEL})
    set_language_in(notebook, language())
    texts = {
        f"{name}.ipynb": nbformat.writes(notebook) + "\n",
        table: penguins.to_csv(index=False, float_format="%g", lineterminator="\n"),
        f"{module}.py": _module(table),
    }
    paths = [project / SOLVED / file for file in texts]
    for path in (path for path in paths if path.exists() or path.is_symlink()):
        raise FileExistsError(
            say("{path} is taken, so nothing was written. Move it, or use another name.", path=path)
        )
    write_whole({Path(file): text.encode() for file, text in texts.items()}, project / SOLVED)
    return paths


def _module(table: str) -> str:
    texts = {
        "fit": say("Fit the line with tr.linear_regression, and look at its coef."),
        "intercept": say("That is the intercept. The slope is the other coefficient."),
        "start": say("Start from y - predicted. You need np.abs and np.mean."),
        "cancel": say("Errors of opposite signs cancel. Take their sizes first."),
        "total": say("That is the total. Divide it by the number of rows."),
    }
    return MODULE.format(
        about=say("The lesson's exercises. Students get this file in a packed form."),
        rows=say("Each student's id draws other rows."),
        table=table,
        **{name: json.dumps(text, ensure_ascii=False) for name, text in texts.items()},
    )


def _cells(module: str, table: str) -> list[Cell]:
    def prose(heading: str, text: str, *tags: str) -> Cell:
        return new_markdown_cell(f"{heading}\n\n{text}", metadata={"tags": list(tags)})

    def check(name: str) -> Cell:
        comment = say("stuck? Change False to True")
        return new_code_cell(f'work.check("{name}", {name}, hint=False)  # {comment}')

    return [
        prose(
            "# " + say("How heavy is a penguin?"),
            say(
                "Can the length of a flipper tell us? The data is from the Palmer Station in Antarctica "
                "(Gorman, Williams and Fraser, 2014). Run each cell with **Shift + Enter**."
            ),
            NEEDS_NOTEBOOK,
        ),
        new_code_cell(IMPORTS.format(module=module, table=table)),
        prose(
            "## " + say("Find the line"),
            say(
                "Drag the two rings to make the squares small. Then press **Next step** to see the best line."
            ),
        ),
        new_code_cell(WIDGET),
        prose(
            "## " + say("Exercises"),
            say("Type your student id in place of `guest`. The id picks your own rows, `my_data`."),
            EXERCISES,
        ),
        new_code_cell(STUDENT),
        new_code_cell(SETUP),
        prose(
            "### 1. " + say("The slope"),
            say(
                "Fit the line `body_mass_g ~ flipper_length_mm` to `my_data`. "
                "What is its slope, to one decimal?"
            ),
            QUESTION,
        ),
        new_code_cell(SLOPE),
        check("slope"),
        prose(
            "### 2. " + say("A typical miss"),
            say("`y` and `predicted` are arrays. Return the mean size of the misses, whatever their signs."),
            QUESTION,
        ),
        new_code_cell(MAE),
        check("mae"),
    ]
