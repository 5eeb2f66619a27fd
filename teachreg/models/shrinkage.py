"""ridge and lasso: R's glmnet() and cv.glmnet()."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from ..data import checks
from ..data.columns import Frame
from ..data.design import Design, make_design
from ..data.options import Inputs, takes
from ..errors import InputError
from ..language.messages import say, say_counted, series
from ..language.numbers import num
from .folds import Folds, FoldsOption, assign_folds, n_folds
from .result import Result, denoise
from .shrinkage_paths import Errors, Method, Path, Training, betas_at, cross_validated, path_of
from .threads import one_thread

Penalty = float | Literal["min"] | None


@dataclass(frozen=True, eq=False)
class ShrinkageOptions(Inputs):
    penalty: Penalty = None
    folds: FoldsOption = 10
    seed: int = 0


@takes(ShrinkageOptions)
def ridge(options: ShrinkageOptions) -> "ShrunkModel":
    """Minimise SSE / 2n + (λ / sd(y)) Σβ² / 2 on standardised features, as R's `glmnet(alpha = 0)` does.

    `penalty` is λ. Without it, cross-validation chooses the largest λ whose error is within one standard
    error of the lowest; "min" chooses the lowest. `folds` is a number, "loo" or a label for each row.
    """
    design = make_design(options.formula, options.data)
    return shrink("ridge", design, options.folds, options.seed).at(options.penalty)


@takes(ShrinkageOptions)
def lasso(options: ShrinkageOptions) -> "ShrunkModel":
    """Minimise SSE / 2n + λ Σ|β| on standardised features, as R's `glmnet` does.

    `penalty` is λ. Without it, cross-validation chooses the largest λ whose error is within one standard
    error of the lowest; "min" chooses the lowest. `folds` is a number, "loo" or a label for each row.
    """
    design = make_design(options.formula, options.data)
    return shrink("lasso", design, options.folds, options.seed).at(options.penalty)


def shrink(method: Method, design: Design, folds: FoldsOption, seed: int) -> "Search":
    if not design.columns():
        raise InputError(
            say("The formula has no features, so there is nothing to shrink. Name at least one after the ~.")
        )
    design.y  # noqa: B018 (a target that cannot be fitted is refused before the folds are)
    return Search(method, Training(design), assign_folds(design, folds, seed))


def method_name(method: Method) -> str:
    return say("Ridge") if method == "ridge" else say("Lasso")


@dataclass(frozen=True, eq=False)
class Search:
    """One method at every λ. Each part is worked out when it is first needed, and is shared by its models."""

    method: Method
    training: Training
    folds: Folds

    @cached_property
    @one_thread
    def path(self) -> Path:
        return path_of(self.method, self.training.whole)

    @cached_property
    @one_thread
    def errors(self) -> Errors:
        return cross_validated(self.method, self.training, self.folds, self.path.penalties)

    @property
    def training_mse(self) -> np.ndarray:
        """At each λ of the path."""
        return (1 - self.path.r2) * self.training.whole.y_sd**2

    def by(self, method: Method) -> "Search":
        """The same rows and folds, with this method."""
        return self if method == self.method else replace(self, method=method)

    def at(self, penalty: Penalty) -> "ShrunkModel":
        if penalty is None:
            return self.on_path(self.errors.chosen, "1se")
        if isinstance(penalty, str):
            if penalty != "min":
                raise InputError(
                    say(
                        'penalty must be a number or "min", not {value}. Leave it out to choose by the '
                        "one-standard-error rule.",
                        value=checks.shown(penalty),
                    )
                )
            return self.on_path(self.errors.lowest, "min")
        given = checks.number("penalty", penalty, 0)
        return ShrunkModel(self.training.design, self, given, self._beta_at(given), None)

    @one_thread
    def _beta_at(self, penalty: float) -> np.ndarray:
        return betas_at(self.method, self.training.whole, np.array([penalty]))[0]

    def on_path(self, k: int, rule: Literal["1se", "min"] | None = None) -> "ShrunkModel":
        return ShrunkModel(
            self.training.design, self, float(self.path.penalties[k]), self.path.betas[k], rule
        )

    def in_units(self, betas: np.ndarray) -> np.ndarray:
        """Rows of standardised coefficients in the data's own units, after the intercept if there is one."""
        data = self.training.whole
        slopes = betas * data.per_sd
        if not self.training.design.formula.intercept:
            return slopes
        x_means, y_mean = data.centre[:-1], data.centre[-1]
        intercepts = denoise(y_mean - slopes @ x_means, data.y_sd + np.abs(slopes) @ np.abs(x_means))
        return np.column_stack([intercepts, slopes])


@dataclass(frozen=True, eq=False, repr=False)
class ShrunkModel(Result):
    search: Search
    penalty: float  # λ
    _beta: np.ndarray
    _rule: Literal["1se", "min"] | None  # by which cross-validation chose λ

    @property
    def method(self) -> Method:
        return self.search.method

    @property
    def coef(self) -> pd.Series:
        """Every coefficient, in the data's own units."""
        return pd.Series(self.search.in_units(self._beta[None])[0], self.design.names, name="coef")

    @property
    def standardised_coef(self) -> pd.Series:
        """β, on which the penalty falls: the change in the prediction for one standard deviation more."""
        names = [column.name for column in self.design.columns()]
        return pd.Series(self._beta, names, name="standardised", copy=True)

    @property
    def selected(self) -> list[str]:
        """The columns whose coefficients are not 0."""
        return [str(name) for name, beta in self.standardised_coef.items() if beta]

    @property
    def r2(self) -> float:
        """On the training rows: glmnet's %Dev, as a share."""
        return float(denoise(self.search.training.whole.r_squared(self._beta[None])[0], 1))

    @cached_property
    def rmse(self) -> float:
        """√(SSE / n) on the training rows."""
        errors = self.design.y - self._predicted(self.design)
        return float(denoise(np.sqrt(np.mean(errors**2)), self.search.training.whole.y_sd))

    @property
    def _penalties(self) -> pd.Index:
        return pd.Index(self.search.path.penalties, name="penalty", copy=True)

    @property
    def path(self) -> pd.DataFrame:
        """`coef` at each λ of glmnet's grid, from large to small."""
        return pd.DataFrame(self.search.in_units(self.search.path.betas), self._penalties, self.design.names)

    @property
    def cv(self) -> pd.DataFrame:
        """At each λ: the cross-validated `mse`, its `std_error`, and the number of `nonzero` slopes."""
        errors, nonzero = self.search.errors, np.count_nonzero(self.search.path.betas, axis=1)
        table = {"mse": errors.mse, "std_error": errors.std_error, "nonzero": nonzero}
        return pd.DataFrame(table, self._penalties)

    @property
    def penalty_min(self) -> float:
        """The λ with the lowest cross-validated error."""
        return float(self.search.path.penalties[self.search.errors.lowest])

    @property
    def penalty_1se(self) -> float:
        """The largest λ whose error is within one standard error of the lowest."""
        return float(self.search.path.penalties[self.search.errors.chosen])

    @property
    def folds(self) -> pd.Series:
        """The fold of each row."""
        dealt = self.search.folds
        return self.design.series(np.array(dealt.labels, object)[dealt.fold]).infer_objects().rename("fold")

    def at(self, penalty: Penalty) -> "ShrunkModel":
        """The same method on the same rows, with another `penalty`."""
        return self.search.at(penalty)

    def _predicted(self, rows: Design) -> np.ndarray:
        data = self.search.training.whole
        slopes, centre = self._beta * data.per_sd, data.centre[:-1]
        if self.design.formula.intercept:  # about the means, so that a large offset costs no digits
            slopes, centre = np.append(0, slopes), np.append(0, centre)
        return data.centre[-1] + rows.times(slopes, centre=centre)

    def predict(self, data: Frame) -> pd.Series:
        """A prediction for each row; missing where a feature is."""
        new = self.design.new(data)
        return new.series(self._predicted(new))

    @property
    def outcome(self) -> str:
        return say_counted(
            "λ = {penalty} keeps {kept:,} of {n} feature",
            "λ = {penalty} keeps {kept:,} of {n} features",
            len(self._beta),
            penalty=num(self.penalty),
            kept=len(self.selected),
        )

    def _choice(self) -> list[str]:
        if self._rule is None:
            return []
        errors, folds = self.search.errors, n_folds(len(self.search.folds.labels))
        lowest = num(errors.mse[errors.lowest])
        if self._rule == "min":
            return [
                say("Its cross-validated MSE over {folds}, {mse}, is the lowest.", folds=folds, mse=lowest)
            ]
        return [
            say(
                "It is the largest λ whose cross-validated MSE over {folds}, {mse}, is within one standard "
                "error of the lowest ({lowest}, at λ = {best}).",
                folds=folds,
                mse=num(errors.mse[errors.chosen]),
                lowest=lowest,
                best=num(self.penalty_min),
            )
        ]

    def _notes(self) -> list[str]:
        notes, beta = [], self.standardised_coef
        if constant := beta.index[self.search.training.whole.per_sd == 0].tolist():
            notes.append(say("A constant gets the coefficient 0: {columns}.", columns=series(constant)))
        if dated := [column.name for column in (self.design.target, *self.design.features) if column.dated]:
            notes.append(say("Dates count in days since 1970: {columns}.", columns=series(dated)))
        return notes

    def _show(self) -> tuple[list[str], pd.DataFrame]:
        numbers = {"r2": f"{self.r2:z.4f}", "rmse": num(self.rmse)}
        if self.design.formula.intercept:
            fit = say("R² {r2} and RMSE {rmse} on the training rows", **numbers)
        else:
            fit = say("uncentred R² {r2} and RMSE {rmse} on the training rows", **numbers)
        table, beta = self.coef.to_frame(), self.standardised_coef
        table["standardised"] = np.append([np.nan] * (len(table) - len(beta)), beta)
        return [
            self._title(method_name(self.method)),
            self.outcome,
            *self._choice(),
            fit,
            *self._notes(),
        ], table
