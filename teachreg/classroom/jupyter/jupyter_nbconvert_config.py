"""Installed by teachreg, so that `jupyter nbconvert --to html` shows the picture of each of its widgets."""

from contextlib import suppress

with suppress(ImportError):  # another Python, which lacks teachreg, may read this folder too
    from teachreg.classroom.saving import export_settings

    get_config().merge(export_settings())  # type: ignore[name-defined]  # noqa: F821
