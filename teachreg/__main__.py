"""`python -m teachreg`, for when the `teachreg` command is not on the PATH."""

from .cli import main

main()
