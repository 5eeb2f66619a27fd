"""The files that go with a notebook: the modules that it imports, and the files that it or they name."""

import ast
import re
import textwrap
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from importlib.util import decode_source
from pathlib import Path
from urllib.parse import unquote

from ..errors import InputError
from ..language.messages import say
from .marks import MARK
from .notebooks import DEFINES_EXERCISES, student_copy
from .tags import Notebook

IMPORT = re.compile(r"^\s*(?:from +([\w.]+) +import +(.*)|import +(.*))", re.M)
QUOTED = re.compile(r"""(?<=")[^"\n]+(?=")|(?<=')[^'\n]+(?=')|(?<=%run )\S+""")
LINKED = re.compile(r"""(?<=\]\()[^)\s]+|(?<=src=")[^"]+|(?<=href=")[^"]+|(?<=`)[^`\n]+(?=`)""")
# What a lesson writes was made from the solutions, if it lies beside the solved notebook.
WRITTEN = re.compile(
    r"""\b(?:save\w*|to_\w+)\(\s*["']([^"'\n]+)|open\(\s*["']([^"'\n]+)["'],\s*(?:mode=)?["'][wax]"""
)

# A stored assignment must always run, so this needs nothing of teachreg. A hint reads the linecache.
PACKED = '''# {notice}
import base64 as _base64
import linecache as _linecache
import zlib as _zlib

_PACKED = """
{packed}
"""
_source, _name = _zlib.decompress(_base64.b64decode(_PACKED)).decode(), f"<{{__name__}}>"
_linecache.cache[_name] = (len(_source), None, _source.splitlines(True), _name)
exec(compile(_source, _name, "exec"))
del _source
'''  # untranslated


def companions(solved: Notebook, path: Path, root: Path) -> dict[Path, bytes]:
    """By their paths within `root`, as students should get them. Only what students can read is searched."""
    cells, folder, root = student_copy(solved).cells, path.parent.resolve(), root.resolve()
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    everything = "\n".join(cell.source for cell in solved.cells)
    written = {folder / "".join(names) for names in WRITTEN.findall(everything)}
    names = [*QUOTED.findall(code), *map(unquote, LINKED.findall(prose))]
    waiting, found = [*_modules(code, folder), *_files(names, folder)], {}
    while waiting:
        file = waiting.pop()
        if file in written or not file.is_relative_to(root) or file.relative_to(root) in found:
            continue
        content = file.read_bytes()
        if file.suffix == ".py":
            source = unpacked(decode_source(content))
            texts = _texts(source, file)
            waiting += [*_modules(source, folder), *_files(texts, folder), *_files(texts, file.parent)]
            if DEFINES_EXERCISES.search(source) or MARK.search(source):
                content = packed(source)
        found[file.relative_to(root)] = content
    return dict(sorted(found.items()))


def _modules(code: str, folder: Path) -> Iterator[Path]:
    for package, members, modules in IMPORT.findall(code):
        for name in [package] if package else re.findall(r"(?:^|,) *([\w.]+)", modules):
            top = name.partition(".")[0]
            if top and (folder / top / "__init__.py").is_file():
                yield from sorted((folder / top).rglob("*.py"))
            inner = [f"{name}.{member}" for member in re.findall(r"\w+", members)]
            yield from _files([f"{each.replace('.', '/')}.py" for each in [name, *inner]], folder)


def _files(names: Iterable[str], folder: Path) -> Iterator[Path]:
    """Those names that are files, also in a folder that is named, as by Path("data") / "flats.csv"."""
    from os.path import isdir, isfile, normpath  # unlike Path's, they take any text

    names = list(dict.fromkeys(name for name in names if name.strip("./ ")))
    for place in [folder, *(folder / name for name in names if isdir(folder / name))]:
        for file in (Path(normpath(place / name)) for name in names):
            if isfile(file) and file.suffix != ".ipynb" and not file.name.startswith("."):
                yield file


def _texts(source: str, file: Path) -> list[str]:
    try:
        nodes = ast.walk(ast.parse(source))
    except SyntaxError as error:
        raise InputError(say("Fix line {number} of {file}.", number=error.lineno, file=file)) from None
    return [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]


def packed(source: str) -> bytes:
    """The module in a form that runs, but that shows no solution when it is opened or searched."""
    notice = say("This file checks your answers. Keep it beside the notebook.")
    text = textwrap.fill(b64encode(zlib.compress(source.encode())).decode(), 100)
    return PACKED.format(notice=notice, packed=text).encode()


def unpacked(source: str) -> str:
    found = re.search(r'^_PACKED = """([^"]*)"""', source, re.M)
    return zlib.decompress(b64decode(found[1])).decode() if found else source
