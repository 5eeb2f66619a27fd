"""Write teachreg/__init__.pyi: python scripts/make_stub.py

A function or widget takes its signature from a record of options. Not every editor can follow that, so the
stub spells each signature out.
"""

import ast
import collections.abc
import inspect
import subprocess
import sys
import textwrap
import typing
from dataclasses import MISSING, Field, fields, is_dataclass
from pathlib import Path
from typing import Any, get_type_hints

import numpy.typing

import teachreg

STUB = Path(teachreg.__file__).with_suffix(".pyi")


def annotation(record: type, field: Field, imports: dict[str, str]) -> str:
    """The field's type as its source has it. `imports` gains a module for each name in that."""
    owner = next(cls for cls in record.__mro__ if field.name in inspect.get_annotations(cls))
    body = ast.walk(ast.parse(inspect.getsource(owner)))
    line = next(n for n in body if isinstance(n, ast.AnnAssign) and ast.unparse(n.target) == field.name)
    for name in (node.id for node in ast.walk(line.annotation) if isinstance(node, ast.Name)):
        homes = (collections.abc, typing, numpy.typing, sys.modules[owner.__module__])
        if home := next((module for module in homes if hasattr(module, name)), None):
            first = sys.modules[imports.setdefault(name, home.__name__)]
            if getattr(first, name) is not getattr(home, name):
                sys.exit(f"{first.__name__} and {home.__name__} both have a type {name}. Rename one.")
    return ast.unparse(line.annotation)


def parameters(record: type, imports: dict[str, str]) -> str:
    written = []
    for field in sorted(fields(record), key=lambda field: field.kw_only is True):
        if field.kw_only and "*" not in written:
            written.append("*")
        default = "" if field.default is MISSING else f" = {field.default!r}"
        written.append(f"{field.name}: {annotation(record, field, imports)}{default}")
    return "".join(f"    {parameter},\n" for parameter in written)


def entry(name: str, thing: Any, imports: dict[str, str]) -> str:
    call = thing.__init__ if inspect.isclass(thing) else thing
    takes_a_record = hasattr(call, "__wrapped__") and "options" in call.__wrapped__.__annotations__
    hints = get_type_hints(call.__wrapped__) if takes_a_record else {}
    if not is_dataclass(record := hints.get("options")):
        home = thing.__name__.rpartition(".")[0] if inspect.ismodule(thing) else thing.__module__
        return f"from {home} import {name} as {name}"
    doc, listed = textwrap.indent(f'"""{inspect.getdoc(thing)}"""', "    "), parameters(record, imports)
    if inspect.isclass(thing):
        imports[f"{name} as _{name}"] = thing.__module__
        init = textwrap.indent(f"def __init__(\n    self,\n{listed}) -> None: ...", "    ")
        return f"class {name}(_{name}):\n{doc}\n\n{init}"
    imports[hints["return"].__name__] = hints["return"].__module__
    return f"def {name}(\n{listed}) -> {hints['return'].__name__}:\n{doc}"


def stub() -> str:
    imports: dict[str, str] = {}
    entries = [entry(name, getattr(teachreg, name), imports) for name in dir(teachreg)]
    lines = sorted(f"from {module} import {name}" for name, module in imports.items())
    lines += [text for text in entries if text.startswith("from ")]
    spelt_out = [text for text in entries if not text.startswith("from ")]
    return "\n\n".join(["# Written by scripts/make_stub.py.\n" + "\n".join(lines), *spelt_out]) + "\n"


if __name__ == "__main__":
    STUB.write_text(stub(), "utf-8")
    for command in (["check", "--fix"], ["format"]):
        subprocess.run([sys.executable, "-m", "ruff", *command, "-q", STUB], check=True)
