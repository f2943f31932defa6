"""The sheets of an Excel workbook."""

import io
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from functools import reduce
from typing import IO, Any
from xml.etree.ElementTree import ParseError

from defusedxml import ElementTree
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from hotvent.config.errors import HotventError
from hotvent.streams.files.source import Source
from hotvent.streams.files.tables import Cells

MAX_WORKBOOK_BYTES = 2**30  # a sheet is held in memory whole

_Place = tuple[int, int]
MAX_EMPTY_CELLS = 2**23  # 256 MiB
_EMPTY_PER_FILLED = 4
_BOOK, _RELATIONS = "xl/workbook.xml", "xl/_rels/workbook.xml.rels"
_FILLED_CELL = re.compile(rb"""[<:]c\s[^<>]*?\br=["']([A-Z]{1,3})(\d{1,9})[^<>]*(?<!/)>\s*<[^/]""")


def sheets(source: Source) -> Iterator[tuple[str, Iterator[tuple[int, Cells]]]]:
    """Yield a name for each visible sheet, and its rows as Excel numbers them."""
    content = io.BytesIO(source.stream.read(MAX_WORKBOOK_BYTES + 1))
    try:
        if _unpacked_size(content) > MAX_WORKBOOK_BYTES:
            raise HotventError(f"{source.name} unpacks to over 1 GiB; save it as CSV")
        content.seek(0)
        book = CalamineWorkbook.from_filelike(content)
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        has_merges = b"opendocument" not in source.head[:100]  # calamine knows none in ODS
        for name in names:
            label = f"{source.name}[{name}]" if len(names) > 1 else source.name
            if corner := _far_corner(content, name):
                raise HotventError(
                    f"{label}: a stray cell far from the table makes the sheet reach {corner}, "
                    "which would take too much memory; delete it (Ctrl+End leads there), "
                    "or save the sheet as CSV"
                )
            sheet = book.get_sheet_by_name(name, load_merged_cells=has_merges)
            if sheet.start:
                yield label, _rows(sheet, sheet.merged_cell_ranges if has_merges else [])
    except (CalamineError, zipfile.BadZipFile, zlib.error, ParseError) as error:
        raise HotventError(
            f"{source.name} is not a workbook that can be read ({error}); "
            "save it as xlsx with no password and no stray cell far from the table (Ctrl+End finds "
            "one), or unpack it if it is an archive"
        ) from None


def _rows(sheet: CalamineSheet, merges: list[tuple[_Place, _Place]]) -> Iterator[tuple[int, Cells]]:
    """A cell that is merged downwards, as a day's date often is, stands in each of its rows."""
    first_column = sheet.start[1] if sheet.start else 0
    starting: defaultdict[int, dict[int, int]] = defaultdict(dict)
    for (top, left), (bottom, _) in merges:
        if 0 <= left - first_column < sheet.width:
            starting[top][left - first_column] = bottom
    bottoms: dict[int, int] = {}
    above: list[Any] = []
    for index, row in enumerate(sheet.iter_rows()):
        bottoms = {column: bottom for column, bottom in bottoms.items() if bottom >= index}
        for column in bottoms:
            row[column] = above[column]
        bottoms |= starting.get(index, {})
        above = row
        yield index + 1, row


def _unpacked_size(content: io.BytesIO) -> int:
    if not zipfile.is_zipfile(content):
        return len(content.getvalue())
    with zipfile.ZipFile(content) as archive:
        return sum(member.file_size for member in archive.infolist())


def _far_corner(workbook: IO[bytes], sheet: str) -> str:
    """Return the last cell of a sheet that is both huge and nearly empty, or else nothing.

    calamine would load it as a rectangle of 32 bytes a cell, so its XML is measured first.
    """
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
