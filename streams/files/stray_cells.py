"""Measures a sheet of an xlsx before calamine loads it, as a rectangle of 32 bytes a cell."""

import re
import zipfile
from functools import reduce
from typing import IO

from defusedxml import ElementTree

MAX_EMPTY_CELLS = 2**23  # 256 MiB
_EMPTY_PER_FILLED = 4
_BOOK, _RELATIONS = "xl/workbook.xml", "xl/_rels/workbook.xml.rels"
_FILLED_CELL = re.compile(rb"""[<:]c\s[^<>]*?\br=["']([A-Z]{1,3})(\d{1,9})[^<>]*(?<!/)>\s*<[^/]""")


def far_corner(workbook: IO[bytes], sheet: str) -> str:
    """Return the last cell of a sheet that is both huge and nearly empty, or else nothing."""
    if not zipfile.is_zipfile(workbook):
        return ""
    filled, height, columns = 0, 0, {b"A"}
    with zipfile.ZipFile(workbook) as archive:
        if not (part := _part_of(archive, sheet)):
            return ""
        with archive.open(part) as xml:
            tail = b""
            while chunk := xml.read(2**20):
                rows, _, tail = (tail[-(2**20) :] + chunk).rpartition(b"row>")
                cells = _FILLED_CELL.findall(rows)
                filled += len(cells)
                columns |= {column for column, _ in cells}
                height = max([height, *(int(row) for _, row in cells)])
    last = max(columns, key=_column_number)
    empty = height * _column_number(last) - filled
    is_sparse = empty > max(MAX_EMPTY_CELLS, _EMPTY_PER_FILLED * filled)
    return f"{last.decode()}{height}" if is_sparse else ""


def _part_of(archive: zipfile.ZipFile, sheet: str) -> str:
    """Return the name of a sheet's XML in the archive; nothing in other kinds of workbook."""
    names = archive.namelist()
    if _BOOK not in names or _RELATIONS not in names:
        return ""
    book, relations = (ElementTree.fromstring(archive.read(name)) for name in (_BOOK, _RELATIONS))
    targets = {relation.get("Id"): relation.get("Target", "") for relation in relations}
    parts = (
        "xl/" + targets.get(value, "").removeprefix("/").removeprefix("xl/")
        for element in book.iterfind(".//{*}sheet")
        for key, value in element.items()
        if element.get("name") == sheet and key.endswith("}id")
    )
    return next((part for part in parts if part in names), "")


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters, 0)
