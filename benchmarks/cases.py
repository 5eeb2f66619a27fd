"""What sizes.py times: each feature, as code that has a survey `d` of 50 features and the target `y`."""

from math import inf
from typing import NamedTuple


class Case(NamedTuple):
    code: str
    setup: str = ""  # is not timed
    most_rows: float = inf


MANY_TREES = 50_000  # on more rows, 100 trees take a minute; large.py and `Ensemble` time the forest
LEFT_OUT = 20_000  # leave-one-out refuses more rows

NARROW = "d = d.iloc[:, -len(d) // 10 :]"  # 100 rows are too few for 50 features and a curve, or two classes
CLASSES = f'{NARROW}; d["y"] = d["y"] > 2'
LINEAR, TREE = 'fit = tr.linear_regression("y ~ .", d)', 'fit = tr.decision_tree("y ~ .", d)'
LOGISTIC = f'{CLASSES}; fit = tr.logistic_regression("y ~ .", d)'
FOREST = 'fit = tr.random_forest("y ~ .", d, trees=5)'
DESCENT = 'w = tr.GradientDescent("y ~ x0", d)'
DRAW = '.figure.savefig("p.png")'


def fit(name: str, options: str = "", formula: str = "y ~ .") -> str:
    return f"repr(tr.{name}({formula!r}, d, {options}))"


def widget(name: str, options: str = "", formula: str = "y ~ .") -> str:
    """It is drawn whole, and with its still picture."""
    return f"w = whole(tr.{name}({formula!r}, d, {options}))"


FUNCTIONS = {
    "`read_table`, CSV": Case(
        'tr.read_table("d.csv")', 'd.to_csv("d.csv", index=False, float_format="%.6g"); del d'
    ),
    "`choose`": Case('tr.choose(d, "y", list(d.columns[:-1]))'),
    "`correlations`": Case("repr(tr.correlations(d))"),
    "`linear_regression`": Case(fit("linear_regression")),
    "the same, with splines and a polynomial": Case(
        fit("linear_regression", formula="y ~ bs(x0, df=6) + ns(x1, df=6) * region + poly(x3, 3)")
    ),
    "`gradient_descent`": Case(fit("gradient_descent")),
    "the same, in batches of 32": Case(fit("gradient_descent", "batch_size=32")),
    "`normal_equation`": Case(fit("normal_equation")),
    "`stepwise`": Case(fit("stepwise")),
    "`stepwise`, best subset of 15": Case(fit("stepwise", '"exhaustive"'), "d = d.iloc[:, -16:]"),
    **{f"`{name}`": Case(fit(name)) for name in ("ridge", "lasso", "bootstrap")},
    "`logistic_regression`": Case(fit("logistic_regression"), CLASSES),
    "`decision_tree`": Case(fit("decision_tree")),
    "the same, for classes": Case(fit("decision_tree"), CLASSES),
    "the same, with a tenth of the values missing": Case(
        fit("decision_tree"), "for j in range(49): d.iloc[j % 10 :: 10, j] = None"
    ),
    "`cross_validate`": Case(fit("cross_validate")),
    "the same, for classes, by AUC": Case(fit("cross_validate", 'metric="auc"'), CLASSES),
    "the same, leave-one-out of a line": Case(
        fit("cross_validate", '{"line": tr.linear_regression}, "loo"'), most_rows=LEFT_OUT
    ),
    **{
        f"`{name}`": Case(fit(name), most_rows=MANY_TREES)
        for name in ("bagging", "random_forest", "boosting")
    },
    "`random_forest`, for classes": Case(fit("random_forest"), CLASSES, most_rows=MANY_TREES),
}
RESULTS = {
    "linear: `summary`, `confint`": Case("repr(fit.summary()), fit.confint()", LINEAR),
    "linear: `predict`": Case("fit.predict(d)", LINEAR),
    "linear: `predict`, with intervals": Case('fit.predict(d, "prediction")', LINEAR),
    "linear: `vif`": Case("fit.vif", LINEAR),
    "linear: `cooks`": Case("fit.cooks", LINEAR),
    "linear: `plot`": Case(f"fit.plot().flat[0]{DRAW}", LINEAR),
    "`anova`": Case("tr.anova(small, fit)", f'{LINEAR}; small = tr.linear_regression("y ~ x0 + x1", d)'),
    "`plot_curve`": Case(f'tr.plot_curve(fit, "x0", "region"){DRAW}', LINEAR),
    "`correlations`: `plot`, 5 columns": Case(f"tr.correlations(d.iloc[:, :5]).plot().flat[0]{DRAW}"),
    "logistic: `summary`, `confusion`, `roc`": Case(
        "repr(fit.summary()), fit.confusion(), fit.roc", LOGISTIC
    ),
    "logistic: `confint`, 9 features": Case("fit.confint()", f"d = d.iloc[:, -10:]; {LOGISTIC}"),
    "logistic: `predict_proba`": Case("fit.predict_proba(d)", LOGISTIC),
    "tree: `predict`": Case("fit.predict(d)", TREE),
    "tree: `cp_table`, `prune`": Case("fit.cp_table, repr(fit.prune(0.05))", TREE),
    "tree: `importance`": Case("fit.importance", TREE),
    "tree: `plot`": Case('fit.plot().save("p.svg")', TREE),
    "forest of 5: `predict`": Case("fit.predict(d)", FOREST),
    "forest of 5: `importance`": Case("fit.importance", FOREST),
    "forest of 5: `partial_dependence`": Case('fit.partial_dependence("x0")', FOREST),
}
WIDGETS = {
    "`FitLine`": Case(widget("FitLine", formula="y ~ x0")),
    **{
        f"`{name}`": Case(widget(name))
        for name in ("GradientDescent", "NormalEquation", "Stepwise", "TreeGrowth", "TreePruning")
    },
    "`CrossValidation`": Case(widget("CrossValidation")),
    "`Ensemble`": Case(widget("Ensemble")),
    "`Sampling`": Case(widget("Sampling")),
    "`BiasVariance`": Case(widget("BiasVariance"), NARROW),
    "`Shrinkage`": Case(widget("Shrinkage")),
    "`Logistic`": Case(widget("Logistic"), CLASSES),
    "choose the start": Case("w.start = (1, 1)", DESCENT),
    "follow another candidate": Case('w.choices = ["x0"]', 'w = tr.Stepwise("y ~ .", d)'),
    "enter an observation": Case("w.observation = d.iloc[0]", 'w = tr.TreeGrowth("y ~ .", d)'),
    "move a point": Case("w.moved = {0: (1, 1)}", 'w = tr.FitLine("y ~ x0", d)'),
    **{
        f"`save`, descent as .{kind}": Case(f'file = w.save("w.{kind}")', DESCENT)
        for kind in ("html", "svg", "png", "gif")
    },
}
