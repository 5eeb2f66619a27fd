"""The three-panel descent demo in the peers' own terms, as notebook code."""

SETUP = """
import numpy as np, pandas as pd, teachreg as tr
climate, mg, cars = tr.datasets.climate(), tr.datasets.mg(), tr.datasets.cars()
x, y = climate.CO2.to_numpy(), climate.Temp.to_numpy()
x = 2 * (x - x.min()) / np.ptp(x)
X, ends, iters = np.c_[np.ones_like(x), x], np.array([0.0, 2.0]), np.arange(201)
def descend(lr):
    path = [np.array([0.9, -0.5])]
    for _ in range(200):
        path.append(path[-1] - lr * X.T @ (X @ path[-1] - y) / len(y))
    path = np.array(path)
    return path, ((path @ X.T - y) ** 2).mean(axis=1) / 2
best, angle = np.linalg.lstsq(X, y)[0], np.linspace(0, 2 * np.pi, 80)
ring = np.linalg.solve(np.linalg.cholesky(X.T @ X / len(y)).T, [np.cos(angle), np.sin(angle)])
rings = np.array([best[:, None] + r * ring for r in np.linspace(0.06, 0.48, 8)])
"""

DESCENT = 'tr.GradientDescent("Temp ~ CO2", climate)'

BQPLOT = """
import ipywidgets as W, bqplot as bq
step = W.IntSlider(0, 0, 200, description="step")
rate = W.FloatSlider(0.1, min=0.02, max=0.9, step=0.01, description="rate")
button = W.Button(description="Next")
button.on_click(lambda _: setattr(step, "value", step.value + 1))
def panel(xlabel, ylabel, xlim, ylim, mark=bq.Lines, **data):
    s = {"x": bq.LinearScale(min=xlim[0], max=xlim[1]), "y": bq.LinearScale(min=ylim[0], max=ylim[1])}
    axes = [bq.Axis(scale=s["x"], label=xlabel, num_ticks=5),
            bq.Axis(scale=s["y"], label=ylabel, orientation="vertical")]
    live = bq.Lines(scales=s, colors=["red"])
    return live, bq.Figure(marks=[mark(scales=s, **data), live], axes=axes,
                           fig_margin=dict(top=10, bottom=40, left=55, right=15),
                           layout=W.Layout(width="333px", height="320px"))
fit, left = panel("x", "y", (0, 2), (-0.5, 1), bq.Scatter, x=x, y=y, default_size=10)
trail, mid = panel("θ0", "θ1", (-1.1, 1.1), (-0.8, 1.2), x=rings[:, 0], y=rings[:, 1], colors=["silver"])
cost, right = panel("iteration", "J", (0, 200), (0, 0.13))
def draw(k, lr):
    path, J = descend(lr)
    with fit.hold_sync(), trail.hold_sync(), cost.hold_sync():
        fit.x, fit.y = ends, path[k, 0] + path[k, 1] * ends
        trail.x, trail.y = path[: k + 1].T
        cost.x, cost.y = iters[: k + 1], J[: k + 1]
for slider in (step, rate):
    slider.observe(lambda _: draw(step.value, rate.value), "value")
draw(0, rate.value)
W.VBox([W.HBox([button, step, rate]), W.HBox([left, mid, right])])
"""

FIGURE = """
import matplotlib.pyplot as plt
with plt.ioff():
    fig, (left, mid, right) = plt.subplots(1, 3, figsize=(10, 3.2))
fig.subplots_adjust(0.06, 0.15, 0.98, 0.95, wspace=0.3)
left.scatter(x, y, s=8)
mid.plot(rings[:, 0].T, rings[:, 1].T, color="silver")
left.set(xlabel="x", ylabel="y", ylim=(-0.5, 1))
mid.set(xlabel="θ0", ylabel="θ1", xlim=(-1.1, 1.1), ylim=(-0.8, 1.2))
right.set(xlabel="iteration", ylabel="J", xlim=(0, 200), ylim=(0, 0.13))
fit, trail, cost = (ax.plot([], [], "r.-")[0] for ax in (left, mid, right))
def show(k, path, J):
    fit.set_data(ends, path[k, 0] + path[k, 1] * ends)
    trail.set_data(*path[: k + 1].T)
    cost.set_data(iters[: k + 1], J[: k + 1])
plt.close(fig)
"""

INTERACT = f"""{FIGURE}
import ipywidgets as W
@W.interact(k=(0, 200), lr=(0.02, 0.9, 0.01))
def draw(k=0, lr=0.1):
    show(k, *descend(lr))
    display(fig)
"""

PLOT_TREE = """
import matplotlib.pyplot as plt
from sklearn.tree import DecisionTreeRegressor, plot_tree
tree = DecisionTreeRegressor(min_samples_split=20, min_samples_leaf=7, ccp_alpha=0.01 * mg.y.var(ddof=0))
plot_tree(tree.fit(mg.drop(columns="y"), mg.y), filled=True, ax=plt.subplots(figsize=(12, 6))[1]);
"""
