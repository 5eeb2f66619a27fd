"""A workbook's sheet, as numbered rows. Blank rows and skipped ones are not among them."""

import re
import zipfile
from collections.abc import Set
from itertools import islice
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np

from .limits import MAX_MB, MAX_SHEET_CELLS, check_limit
from .values import Column, Text

SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")


class Workbook:
    sep = encoding = None

    def __init__(self, file: Path, name: str | None, skip: Set[int]) -> None:
        sheet, merges = _sheet(file, name)
        # A cell merged down several rows holds its value in the first; it is meant for all of them.
        merged = {
            (row, left - sheet.start[1])
            for (top, left), (bottom, right) in merges
            for row in range(top + 1, bottom + 1)
            if left == right
        }
        rows: dict[int, list[Any]] = {}
        above: list[Any] = []
        for i, row in enumerate(sheet.iter_rows() if sheet and sheet.height else ()):
            above = [above[j] if (i, j) in merged else cell for j, cell in enumerate(row)] if merged else row
            if i + 1 not in skip and above.count("") < len(above) and any(map(_as_text, above)):
                rows[i + 1] = above
        self.rows: list[Any] = list(rows.values())
        self.lines = np.array(list(rows), dtype=int)
        self.widths = np.full(len(rows), len(above))

    def cells(self, i: int) -> list[str]:
        return list(map(_as_text, self.rows[i]))

    def starting(self, mark: str) -> list[int]:
        return [i for i, row in enumerate(self.rows) if str(row[0]).startswith(mark)]

    def columns(
        self, rows: np.ndarray, width: int, plain: Set[int] = frozenset(), decimal: str = "."
    ) -> list[Column]:
        """A cell that holds a number keeps it, however the text around it is written."""
        columns: list[Column] = []
        for cells in islice(zip(*(self.rows[i] for i in rows.tolist()), strict=True), width):
            typed = np.array([cell if type(cell) in (int, float) else np.nan for cell in cells], dtype=float)
            text = "\n".join("" if type(cell) in (int, float) else _as_text(cell) for cell in cells)
            columns.append(Text(text, np.arange(len(cells)), typed))
        return columns


def _as_text(cell: object) -> str:
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell).strip().replace("\n", " ")


def _sheet(file: Path, name: str | None) -> tuple[Any, list[Any]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    merges = file.suffix.lower() != ".ods"  # calamine cannot read them there
    if zipfile.is_zipfile(file):
        with zipfile.ZipFile(file) as archive:
            unpacked = sum(part.file_size for part in archive.infolist())
        check_limit(unpacked / 1e6, MAX_MB, "MB unpacked", "Save the sheet as CSV, which is much smaller.")
    try:
        with CalamineWorkbook.from_path(file) as book:
            if name is not None and name not in book.sheet_names:
                raise ValueError(f"it has no sheet {name!r}. Its sheets are {book.sheet_names}.")
            shown = (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
            names = [name] if name else [s.name for s in book.sheets_metadata if (s.typ, s.visible) == shown]
            if file.suffix.lower() in (".xlsx", ".xlsm"):
                _refuse_far_cells(file, names)
            sheets = [book.get_sheet_by_name(each, load_merged_cells=merges) for each in names]
    except (CalamineError, KeyError, zipfile.BadZipFile) as error:
        raise ValueError(
            f"it cannot be opened as a workbook ({error}). Save it again with no password, or as CSV."
        ) from None
    # A sheet of one column beside a wider one is a cover page or notes.
    sheets = [s for s in sheets if s.width > 1 and s.height > 1] or [s for s in sheets if s.height]
    if len(sheets) > 1:
        names = [sheet.name for sheet in sheets]
        raise ValueError(f"it has tables on the sheets {names}. Choose one, such as sheet={names[0]!r}.")
    return (sheets[0], (merges and sheets[0].merged_cell_ranges) or []) if sheets else (None, [])


def _refuse_far_cells(file: Path, names: list[str]) -> None:
    with zipfile.ZipFile(file) as archive:
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        parts = {link.get("Id"): "xl/" + link.get("Target", "").removeprefix("/xl/") for link in links}
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
            if sheet.get("name") not in names:
                continue
            xml = archive.read(parts[next(link for key, link in sheet.items() if key.endswith("}id"))])
            # For each column, its lowest cell that holds a value
            last = {m[1]: m[2] for m in re.finditer(rb' r="([A-Z]+)(\d+)"[^>]*+(?<!/)><(?!/)', xml)}
            right = max(last, key=lambda letters: (len(letters), letters), default=b"")
            low = max(last, key=lambda letters: int(last[letters]), default=b"")
            width = sum((letter - 64) * 26**k for k, letter in enumerate(reversed(right)))
            if last and width * int(last[low]) > MAX_SHEET_CELLS:
                cells = " and ".join(dict.fromkeys((col + last[col]).decode() for col in (low, right)))
                raise ValueError(
                    f"sheet {sheet.get('name')!r} has values as far out as {cells}, so it spans more than "
                    f"{MAX_SHEET_CELLS:,} cells. Delete any stray cell there, or save the table as CSV."
                )
