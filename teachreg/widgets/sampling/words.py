"""How the sentences and the pictures write one run's numbers."""

import math

from ...language.messages import say
from ...language.numbers import num, to_scale
from ...models.sampling import Samples

MOST_DIGITS = 15


class Words:
    def __init__(self, run: Samples) -> None:
        self.run = run
        # To a hundredth of the standard error, or near: finer digits are only luck.
        whole = run.population.model.std_error.iloc[run.plan.j]
        self._scale = whole * math.sqrt(run.design.n / run.plan.n)
        self.value = to_scale(self._scale, 3)
        self.slope = say("intercept") if run.is_intercept else say("slope")
        self.level = f"{100 * run.plan.level:.10g}%"

    def error(self, value: float) -> str:
        return num(value, 3)

    def apart(self, lower: float, upper: float, truth: float) -> dict[str, str]:
        """An interval and the value that it covers or misses, with enough digits to see which."""
        for digits in range(3, MOST_DIGITS):
            write = to_scale(self._scale, digits)
            if write(truth) not in (write(lower), write(upper)):
                break
        return {"lower": write(lower), "upper": write(upper), "truth": write(truth)}
