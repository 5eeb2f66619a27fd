"""Lesson 13."""

import teachreg as tr


def from_the_printed_coefficient(cars):
    slope = float(repr(tr.logistic_regression("american ~ weight", cars)).splitlines()[-1].split()[1])
    return (2.718281828**slope) ** 100


OTHER_WAYS = {"odds_ratio": from_the_printed_coefficient}
