"""Step-through Jupyter widgets that teach regression, on your own data, with R's numbers."""

from importlib import import_module
from typing import Any

from .errors import NoNameError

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
    "FitLine": "widgets.fit_line",
    "GradientDescent": "widgets.descent",
    "NormalEquation": "widgets.normal",
    "Stepwise": "widgets.stepwise",
    "TreeGrowth": "widgets.growth",
    "TreePruning": "widgets.pruning",
    "CrossValidation": "widgets.crossval",
    "Ensemble": "widgets.ensemble",
    "exercises": "classroom.exercises",
    "exercise": "classroom.exercise",
    "Worksheet": "classroom.worksheet",
    "source": "classroom.listing",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise NoNameError(f"teachreg has no {name!r}. It has: {', '.join(_HOMES)}.")
    module = import_module(f"{__name__}.{_HOMES[name]}")
    return module if name == "datasets" else getattr(module, name)


def __dir__() -> list[str]:
    return __all__
