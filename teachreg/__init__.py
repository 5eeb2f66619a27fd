"""Step-through Jupyter widgets that teach regression, on your own data, with R's numbers."""

from importlib import import_module
from typing import TYPE_CHECKING

from .errors import NoNameError
from .language.messages import commas, say

# Each public name and its module, imported on first use so that the command line starts at once.
_HOMES = {
    "datasets": "data.datasets",
    "read_table": "data.read",
    "choose": "data.choose",
    "linear_regression": "models.linear",
    "gradient_descent": "models.descent",
    "normal_equation": "models.normal",
    "stepwise": "models.stepwise",
    "decision_tree": "models.tree",
    "cross_validate": "models.crossval",
    "bagging": "models.ensembles",
    "random_forest": "models.ensembles",
    "boosting": "models.ensembles",
    "correlations": "models.correlations",
    "FitLine": "widgets.line.widget",
    "GradientDescent": "widgets.descent.widget",
    "NormalEquation": "widgets.normal.widget",
    "Stepwise": "widgets.stepwise.widget",
    "TreeGrowth": "widgets.growth.widget",
    "TreePruning": "widgets.pruning.widget",
    "CrossValidation": "widgets.crossval.widget",
    "Ensemble": "widgets.ensemble.widget",
    "exercises": "classroom.exercises",
    "exercise": "classroom.exercise",
    "Worksheet": "classroom.worksheet",
    "source": "classroom.listing",
}

if TYPE_CHECKING:  # the same names, for editors and type checkers
    from .classroom.exercise import exercise as exercise
    from .classroom.exercises import exercises as exercises
    from .classroom.listing import source as source
    from .classroom.worksheet import Worksheet as Worksheet
    from .data import datasets as datasets
    from .data.choose import choose as choose
    from .data.read import read_table as read_table
    from .models.correlations import correlations as correlations
    from .models.crossval import cross_validate as cross_validate
    from .models.descent import gradient_descent as gradient_descent
    from .models.ensembles import bagging as bagging
    from .models.ensembles import boosting as boosting
    from .models.ensembles import random_forest as random_forest
    from .models.linear import linear_regression as linear_regression
    from .models.normal import normal_equation as normal_equation
    from .models.stepwise import stepwise as stepwise
    from .models.tree import decision_tree as decision_tree
    from .widgets.crossval.widget import CrossValidation as CrossValidation
    from .widgets.descent.widget import GradientDescent as GradientDescent
    from .widgets.ensemble.widget import Ensemble as Ensemble
    from .widgets.growth.widget import TreeGrowth as TreeGrowth
    from .widgets.line.widget import FitLine as FitLine
    from .widgets.normal.widget import NormalEquation as NormalEquation
    from .widgets.pruning.widget import TreePruning as TreePruning
    from .widgets.stepwise.widget import Stepwise as Stepwise
else:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise NoNameError(
                say("teachreg has no {name!r}. It has: {names}.", name=name, names=commas(_HOMES))
            )
        module = import_module(f"{__name__}.{_HOMES[name]}")
        return module if name == "datasets" else getattr(module, name)

    def __dir__() -> list[str]:
        return __all__
