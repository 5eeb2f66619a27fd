"""The errors that a user's own input causes. A notebook shows them as a message, not as a traceback."""

import traceback

from .language.messages import say

RED, PLAIN = "\x1b[31m", "\x1b[0m"


class Mistake(Exception):
    """Its message names the cause and the remedy, so the calls inside teachreg would only hide it."""

    def _render_traceback_(self) -> list[str]:
        """What IPython shows: the line of the cell that was running, then the message."""
        outermost = self.__traceback__  # IPython's own frame, which runs the cell
        cell = traceback.extract_tb(outermost.tb_next, 1) if outermost else []
        lines = [
            say("Line {number}: {code}", number=frame.lineno, code=frame.line) for frame in cell if frame.line
        ]
        return [*lines, f"{RED}{type(self).__name__}{PLAIN}: {self}"]


class InputError(Mistake, ValueError):
    """A formula, a value or a file that cannot be used as it is."""


class InputTypeError(Mistake, TypeError):
    """Something of the wrong kind, such as text in place of a number."""


class FileError(Mistake, OSError):
    """A file that cannot be fetched or written."""


class NoFileError(FileError, FileNotFoundError):
    """A file that is not there."""


class NoNameError(Mistake, AttributeError):
    """A misspelt function or option."""
