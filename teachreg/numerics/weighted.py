"""(XᵀWX)⁻¹, by the quick way where that is accurate and by QR where it is not."""

from collections.abc import Iterator

import numpy as np

from .factoring import triangle

BLOCK = 2048  # rows that are weighted at a time, so that X is never copied whole
LEAST_WEIGHT = 1e-100  # stands in for a weight that has rounded to 0
WELL_CONDITIONED = 1e-7  # with eigenvalues no further apart than this, inverting XᵀWX keeps nine digits
FLAT = 1e-14  # a singular value this small a share of the largest is only rounding error


def weighted_inverse(X: np.ndarray, weights: np.ndarray) -> np.ndarray:
    roots = np.sqrt(np.maximum(weights, LEAST_WEIGHT))[:, None]

    def blocks() -> Iterator[np.ndarray]:
        for start in range(0, len(X), BLOCK):
            yield X[start : start + BLOCK] * roots[start : start + BLOCK]

    products = np.zeros((X.shape[1], X.shape[1]))
    for rows in blocks():
        products += rows.T @ rows
    length = np.sqrt(products.diagonal())
    units = np.outer(length, length)
    values, vectors = np.linalg.eigh(products / units)
    if values[0] > WELL_CONDITIONED * values[-1]:
        return (vectors / values) @ vectors.T / units

    R = np.zeros_like(products)
    for rows in blocks():
        R = triangle(np.vstack([R, rows / length]))
    R_inverse = np.linalg.pinv(R, FLAT)
    return R_inverse @ R_inverse.T / units
