"""A model of at most one number and one category, as a curve on the data for each group."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..data.columns import as_frame, values_of
from ..data.design import Design, Feature
from ..data.formula import Variable
from ..data.formula.transforms import evaluate
from ..data.options import Inputs

MOST_GROUPS = 8  # each needs a colour of its own
EVEN_POINTS, QUANTILES = 41, 15  # along a curve; the quantiles add points where the rows crowd


@dataclass(frozen=True, eq=False)
class Curves:
    design: Design
    number: Feature | None  # the column as it was before any transform
    category: Feature | None

    @property
    def groups(self) -> np.ndarray:
        """Each row's group, counted from 0."""
        return self.category.x.astype(int) if self.category else np.zeros(self.design.n, int)

    @property
    def n_groups(self) -> int:
        return len(self.category.levels) if self.category else 1

    @property
    def are_straight(self) -> bool:
        return all(variable.is_column for variable in _numeric(self.design))

    def along(self, group: int) -> np.ndarray:
        """Values of the number at which to draw a group's curve, which stops where its rows do."""
        assert self.number
        x = self.number.x[self.groups == group]
        if not len(x):
            x = self.number.x
        even = np.linspace(x.min(), x.max(), EVEN_POINTS)
        return np.union1d(even, np.quantile(x, np.linspace(0, 1, QUANTILES)))

    def matrix(self, x: np.ndarray, group: int) -> np.ndarray:
        """The rows of X for members of a group with these values of the number."""
        design, numeric, values = self.design, _numeric(self.design), {}
        for variable in design.formula.variables:
            coded = np.full(len(x), group)
            if variable in numeric:
                coded = np.asarray(
                    evaluate(variable.name, variable.code, [pd.Series(x)], design.memory.learnt)
                )
            columns = zip(design.values[variable], coded.reshape(len(x), -1).T, strict=True)
            values[variable] = [replace(feature, x=column) for feature, column in columns]
        return replace(
            design, index=pd.RangeIndex(len(x)), kept=np.ones(len(x), bool), values=values
        ).matrix()


def curves_of(design: Design, inputs: Inputs) -> Curves | None:
    """None if the predictions depend on more than one picture can show."""
    numeric = _numeric(design)
    categorical = [variable for variable in design.formula.variables if variable not in numeric]
    names = {name for variable in numeric for name in variable.columns}
    if len(names) > 1 or len(categorical) > 1 or any(names & set(each.columns) for each in categorical):
        return None
    category = design.values[categorical[0]][0] if categorical else None
    if category and len(category.levels) > MOST_GROUPS:
        return None
    if not numeric:
        return Curves(design, None, category)
    if all(variable.is_column for variable in numeric):
        return Curves(design, design.values[numeric[0]][0], category)

    (name,) = names
    x = values_of(as_frame(inputs.data)[name][design.kept])
    if isinstance(x, pd.Categorical) or x.dtype == bool or not np.isfinite(x).all():
        return None
    curves = Curves(design, Feature(name, np.array(x, float), dated=name in design.memory.dated), category)
    is_defined = all(np.isfinite(curves.matrix(curves.along(k), k)).all() for k in range(curves.n_groups))
    return curves if is_defined else None


def _numeric(design: Design) -> list[Variable]:
    return [variable for variable in design.formula.variables if not design.values[variable][0].levels]
