"""A number on screen has no digit that is false."""

import pytest

from teachreg.language.numbers import to_scale


@pytest.mark.parametrize(
    ("spread", "value", "text"),
    [
        (7.8, 23.514, "23.51"),
        (40, 1976.24, "1976.2"),
        (2e5, 7_160_724.3, "7,160,724"),
        (3e8, 7_160_724.3, "7,160,724"),
        (3e8, 716_072_430, "7.16e8"),
        (3e-9, -1.234e-8, "−1.234e−8"),
    ],
)
def test_a_value_has_the_digits_that_its_spread_calls_for(spread, value, text):
    assert to_scale(spread)(value) == text
