"""For each number, the way that its text describes; for each function, inputs of any size and sign."""

from ..gather import gathered

OTHER_WAYS = gathered(__name__, "OTHER_WAYS")
WILD = gathered(__name__, "WILD")  # by these, test_mutants.py tells what a changed solution means
