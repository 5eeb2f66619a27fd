"""Splines: polynomial pieces that join smoothly at knots, written as a weighted sum of local bumps."""

import numpy as np

CUBIC = 3
Ends = tuple[float, float]  # the boundary knots


def even_knots(x: np.ndarray, count: int) -> np.ndarray:
    """Knots that leave the same number of rows in each piece."""
    return np.quantile(x, np.arange(1, count + 1) / (count + 1))


def b_splines(x: np.ndarray, knots: np.ndarray, ends: Ends, degree: int, derivative: int = 0) -> np.ndarray:
    """A column for each bump, or for a derivative of it. Beyond the ends, the outer pieces carry on.

    By the Cox–de Boor rule, a bump of degree d is shared out between two bumps of degree d + 1, in
    proportion to where x lies in its span. Only degree + 1 bumps are above zero at any x.
    """
    t = np.concatenate([np.repeat(ends[0], degree + 1), knots, np.repeat(ends[1], degree + 1)])
    piece = knots.searchsorted(x, "right")[:, None]
    bumps = np.ones((len(x), 1))
    for d in range(1, degree + 1):
        first = piece + degree + 1 - d + np.arange(d)
        start, end = t[first], t[first + d]
        if d > degree - derivative:
            to_right = d * bumps / (end - start)
            to_left = -to_right
        else:
            to_right = bumps * (x[:, None] - start) / (end - start)
            to_left = bumps - to_right
        bumps = np.zeros((len(x), d + 1))
        bumps[:, :-1] = to_left
        bumps[:, 1:] += to_right
    basis = np.zeros((len(x), len(knots) + degree + 1))
    np.put_along_axis(basis, piece + np.arange(degree + 1), bumps, axis=1)
    return basis


def natural_splines(x: np.ndarray, knots: np.ndarray, ends: Ends, intercept: bool = False) -> np.ndarray:
    """The cubic splines that do not bend at the ends, and go on from there as straight lines."""
    nearest = np.clip(x, *ends)
    basis, beyond = b_splines(nearest, knots, ends, CUBIC), x != nearest
    if beyond.any():
        basis[beyond] += (x - nearest)[beyond, None] * b_splines(nearest[beyond], knots, ends, CUBIC, 1)
    first = 0 if intercept else 1
    bends = b_splines(np.array(ends), knots, ends, CUBIC, 2)[:, first:]
    # After its first two columns, Q holds the mixtures of bumps that have no bend at either end.
    Q = np.linalg.qr(bends.T, mode="complete")[0]
    return basis[:, first:] @ Q[:, 2:]


def through(y: np.ndarray, at: np.ndarray) -> np.ndarray:
    """The cubic spline through y at 0, 1, 2, …, as R's spline() draws it.

    An end piece has the third derivative of the cubic through the four points at that end.
    """
    n = len(y)
    # The second derivatives at the points, from the rule that the slopes of two pieces meet.
    rules = np.eye(n, k=-1) + 4 * np.eye(n) + np.eye(n, k=1)
    rules[0, :2] = rules[-1, -2:] = -1, 1
    third = np.diff(y, 3) if n > CUBIC else [0]
    bend = np.linalg.solve(rules, [third[0], *6 * np.diff(y, 2), third[-1]])
    piece = np.minimum(at.astype(int), n - 2)
    t = at - piece
    line = (1 - t) * y[piece] + t * y[piece + 1]
    return line - t * (1 - t) * ((2 - t) * bend[piece] + (1 + t) * bend[piece + 1]) / 6
