"""Widgets on the lessons' data and on awkward data, for the tests that look at every one."""

from ..gather import gathered

WIDGETS = gathered(__name__, "WIDGETS")
