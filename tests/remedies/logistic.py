"""Logistic regression and its widget."""

import teachreg as tr

from ..test_inputs import BASE
from .making import case, offered

glm = tr.logistic_regression
DATA = BASE.assign(high=BASE.y > 4, two=1 + (BASE.y > 4), sure=(BASE.y > 4) | (BASE.g == "a"))


def _offers(formula, words):
    def follow(error):
        (fixed,) = offered(error)
        glm(fixed, DATA)
        tr.decision_tree(formula.replace("*", "+"), DATA)

    return case(lambda: glm(formula, DATA), words, follow)


CASES = {
    "logistic: three classes": _offers("g ~ x + z", "two classes … has 3 … decision_tree"),
    "logistic: many numbers as classes": _offers("factor(z) ~ x", "two classes … has 8"),
    "logistic: a number": _offers("y ~ x", "different numbers … linear_regression"),
    "logistic: separated": _offers("high ~ x * y + g", "perfectly separated … no best fit"),
    "logistic: partly separated": _offers("sure ~ x + g", "quasi-separation … in g"),
    "logistic: two numbers": case(
        lambda: glm("two ~ x", DATA), "write factor(two)", lambda _: glm("factor(two) ~ x", DATA)
    ),
    "logistic: a threshold in per cent": case(
        lambda: glm("high ~ x", DATA).confusion(50),
        "threshold … from 0 to 1",
        lambda _: glm("high ~ x", DATA).confusion(0.5),
    ),
}
