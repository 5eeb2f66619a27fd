"""Tables that are written in parts, a module a subject."""

from importlib import import_module
from pkgutil import iter_modules


def gathered(package, name):
    """The dicts of this name in the package's modules, as one."""
    whole = {}
    for module in iter_modules(import_module(package).__path__):
        part = getattr(import_module(f"{package}.{module.name}"), name, {})
        assert not whole.keys() & part.keys(), f"{module.name} repeats a name"
        whole |= part
    return whole
