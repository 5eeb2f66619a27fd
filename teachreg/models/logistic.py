"""logistic_regression: R's glm(family = binomial), its summary, and what a threshold does to it."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property
from math import erfc

import numpy as np
import pandas as pd

from ..algorithms import logistic, scores
from ..data import checks
from ..data.columns import Frame
from ..data.design import Design
from ..data.options import Inputs, takes
from ..errors import InputError
from ..language.messages import say
from ..language.numbers import num
from .coefficients import Regression
from .inference import check_level, with_stars
from .logistic_fit import LogisticFit, fit_logistic
from .logistic_profile import profile_intervals
from .logistic_refusals import about_separation, two_class_design, why_no_fit
from .metrics import tied
from .result import Shown, copied_property

_separated: ContextVar[list["LogisticModel"] | None] = ContextVar("separated", default=None)


@takes(Inputs)
def logistic_regression(options: Inputs) -> "LogisticModel":
    """Fit the probability of a class, with the numbers of R's `glm(formula, binomial, data)`.

    The target holds two classes. As in R, the model gives the log-odds of the second: 1, True, the later
    category, or the text that comes later in the alphabet.
    """
    design = two_class_design(options.formula, options.data)
    model = LogisticModel(design, fit_logistic(design))
    if model.fit.separation:
        if (allowed := _separated.get()) is None:
            raise InputError(why_no_fit(design, model.fit, options.data))
        allowed.append(model)
    return model


@contextmanager
def allowing_separation() -> Iterator[list["LogisticModel"]]:
    """For a caller that needs only predictions: separated classes get the steep fit at which R stops.

    Such models are added to the list, so that the caller can say so.
    """
    models: list[LogisticModel] = []
    token = _separated.set(models)
    try:
        yield models
    finally:
        _separated.reset(token)


def checked_threshold(threshold: object) -> float:
    return checks.number("threshold", threshold, 0, 1)


@dataclass(frozen=True, eq=False, repr=False)
class LogisticModel(Regression):
    fit: LogisticFit

    @property
    def classes(self) -> list[Hashable]:
        """The negative class, and then the positive one, whose log-odds the model gives."""
        return list(self.design.target.levels or (0, 1))

    @property
    def labels(self) -> list[str]:
        """The classes as text."""
        return self.design.target.labels or ["0", "1"]

    @property
    def odds_ratios(self) -> pd.Series:
        """exp(coef): what one more of each feature multiplies the odds by. The intercept has none."""
        slopes = self.coef.iloc[int(self.design.formula.intercept) :]
        with np.errstate(over="ignore"):
            return pd.Series(np.exp(slopes), name="odds_ratio")

    @property
    def deviance(self) -> float:
        """Twice the sum of the rows' losses. It plays the part of the SSE."""
        return self.fit.deviance

    @property
    def null_deviance(self) -> float:
        """The deviance of guessing the classes' shares or, with no intercept, of guessing ½."""
        y = self.design.target.x
        log_odds = np.log(y.mean() / (1 - y.mean())) if self.design.formula.intercept else 0.0
        return 2 * float(logistic.losses(y, np.full(self.n, log_odds)).sum())

    @property
    def log_loss(self) -> float:
        return self.deviance / (2 * self.n)

    @property
    def aic(self) -> float:
        return self.deviance + 2 * len(self.fit.columns)

    @property
    def bic(self) -> float:
        return self.deviance + float(np.log(self.n)) * len(self.fit.columns)

    @cached_property
    def _probabilities(self) -> np.ndarray:
        return tied(logistic.sigmoid(self.fit.log_odds))

    @property
    def fitted(self) -> pd.Series:
        """Each row's probability of the positive class."""
        return pd.Series(self._probabilities, self.design.index[self.design.kept], name="fitted", copy=True)

    def _log_odds(self, new: Design) -> np.ndarray:
        return new.times(self.fit.theta, self.fit.columns)

    def predict_proba(self, data: Frame) -> pd.DataFrame:
        """A column a class, with each row's probability of it; missing where a feature is."""
        new = self.design.new(data)
        z = new.series(self._log_odds(new)).to_numpy(float)
        return pd.DataFrame(tied(logistic.sigmoid(np.column_stack([-z, z]))), new.index, self.classes)

    def predict(self, data: Frame, threshold: float = 0.5) -> pd.Series:
        """The positive class where its probability is above the threshold, and else the negative one."""
        threshold, new = checked_threshold(threshold), self.design.new(data)
        is_positive = tied(logistic.sigmoid(self._log_odds(new))) > threshold
        return new.series(np.array(self.classes, object)[is_positive.astype(int)]).infer_objects()

    def counts(self, thresholds: np.ndarray) -> logistic.Counts:
        """The cells of the confusion matrix at each of several thresholds."""
        return logistic.confusion(self.design.target.x, self._probabilities, thresholds)

    def rates(self, thresholds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The false positive rate and the true positive rate at each of several thresholds."""
        return logistic.rates(self.counts(thresholds))

    def confusion(self, threshold: float = 0.5) -> pd.DataFrame:
        """The fitted rows, counted by their actual class (rows) and their predicted class (columns)."""
        cells = np.reshape(self.counts(np.array([checked_threshold(threshold)])), (2, 2))
        actual, predicted = (pd.Index(self.classes, name=name) for name in ("actual", "predicted"))
        return pd.DataFrame(cells, actual, predicted)

    @copied_property
    def roc(self) -> pd.DataFrame:
        """threshold, false_positive_rate and true_positive_rate, from calling no row positive to all."""
        thresholds = np.append(np.unique(self._probabilities)[::-1], -np.inf)
        false_rate, true_rate = self.rates(thresholds)
        return pd.DataFrame(
            {
                "threshold": np.maximum(thresholds, 0),
                "false_positive_rate": false_rate,
                "true_positive_rate": true_rate,
            }
        )

    @cached_property
    def auc(self) -> float:
        """The area under the ROC curve: the chance that a positive row is ranked above a negative one."""
        return scores.auc(self.design.target.x == 1, self._probabilities)

    def confint(self, level: float = 0.95) -> pd.DataFrame:
        """A confidence interval for each coefficient, from its profile likelihood: `lower` and `upper`.

        As in R, an end is missing if it lies too many standard errors away, as for nearly separated classes.
        """
        ends = profile_intervals(self.design, self.fit, check_level(level))
        return pd.DataFrame(ends, self.coef.index, ["lower", "upper"])

    def summary(self) -> "LogisticSummary":
        z = self.fit.theta / self.fit.std_error
        p = [erfc(abs(value) / np.sqrt(2)) for value in z]
        table = pd.DataFrame({"estimate": self.coef, "std_error": self.fit.std_error, "z": z, "p": p})
        return LogisticSummary(self, table)

    def _notes(self) -> list[str]:
        negative, positive = self.labels
        lines = [
            say(
                "The coefficients give the log-odds that {target} is {positive} and not {negative}.",
                target=self.design.target.name,
                positive=positive,
                negative=negative,
            )
        ]
        lines += self._about_aliased() + self._about_dates(*self.design.features)
        if self.fit.separation:
            lines.append(about_separation(self.design, self.fit))
        return lines

    def _show(self) -> tuple[list[str], pd.DataFrame]:
        fit = say(
            "deviance {deviance} (null deviance {null}), log loss {loss}, AUC {auc:.4f}",
            deviance=num(self.deviance, 5),
            null=num(self.null_deviance, 5),
            loss=num(self.log_loss),
            auc=self.auc,
        )
        ratios = self.odds_ratios.replace(np.inf, np.nan)  # that of a feature in tiny units may not fit
        table = self.coef.to_frame().assign(odds_ratio=ratios)
        return [self._title(say("Logistic regression")), fit, *self._notes()], table


@dataclass(frozen=True, eq=False, repr=False)
class LogisticSummary(Shown):
    """All that R's summary(glm(...)) prints."""

    model: LogisticModel
    _coefficients: pd.DataFrame

    @property
    def coefficients(self) -> pd.DataFrame:
        """estimate, std_error, z and p."""
        return self._coefficients.copy()

    def _show(self) -> tuple[list[str], pd.DataFrame]:
        model = self.model
        null_df = model.n - int(model.design.formula.intercept)
        as_r_prints = [  # untranslated
            f"Null deviance: {model.null_deviance:.5g} on {null_df} degrees of freedom",
            f"Residual deviance: {model.deviance:.5g} on {model.df} degrees of freedom",
            f"AIC: {model.aic:.5g}",
            f"Number of Fisher Scoring iterations: {model.fit.iterations}",
        ]
        lines = [model._title(say("Logistic regression")), *as_r_prints, *model._notes()]
        return with_stars(lines, self._coefficients, "z")
