"""The sheets of an Excel workbook."""

import io
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import ParseError

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from hotvent.config.errors import HotventError
from hotvent.streams.files.source import Source
from hotvent.streams.files.stray_cells import far_corner
from hotvent.streams.files.tables import Cells

MAX_WORKBOOK_BYTES = 2**30  # a sheet is held in memory whole

_Place = tuple[int, int]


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
            if corner := far_corner(content, name):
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
