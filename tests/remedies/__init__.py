"""For each message, a mistake that brings it and the remedy that it names."""

from ..gather import gathered

CASES = gathered(__name__, "CASES")
