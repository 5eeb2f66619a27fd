"""JupyterLite for `teachreg site --lite`: the lessons run in the student's browser, with no server."""
