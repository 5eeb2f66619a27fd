"""For each exercise that asks for a number, the way that its text or hints describe."""

from ..gather import gathered

OTHER_WAYS = gathered(__name__, "OTHER_WAYS")
