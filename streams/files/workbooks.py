"""The sheets of an Excel workbook."""

import io
import zipfile
from collections.abc import Iterator

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from hotvent.config.errors import HotventError
from hotvent.streams.files.source import Source
from hotvent.streams.files.tables import Cells

MAX_WORKBOOK_BYTES = 2**30  # a sheet is held in memory whole


def sheets(source: Source) -> Iterator[tuple[str, Iterator[tuple[int, Cells]]]]:
    """Yield a name for each visible sheet, and its rows as Excel numbers them."""
    content = io.BytesIO(source.stream.read(MAX_WORKBOOK_BYTES + 1))
    try:
        if _unpacked_size(content) > MAX_WORKBOOK_BYTES:
            raise HotventError(f"{source.name} unpacks to over 1 GiB; save it as CSV")
        content.seek(0)
        book = CalamineWorkbook.from_filelike(content)
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        for name in names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            label = f"{source.name}[{name}]" if len(names) > 1 else source.name
            if sheet.start:
                yield label, enumerate(sheet.iter_rows(), 1)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise HotventError(
            f"{source.name} is not a workbook that can be read ({error}); "
            "save it as xlsx with no password and no stray cell far from the table (Ctrl+End finds "
            "one), or unpack it if it is an archive"
        ) from None


def _unpacked_size(content: io.BytesIO) -> int:
    if not zipfile.is_zipfile(content):
        return len(content.getvalue())
    with zipfile.ZipFile(content) as archive:
        return sum(member.file_size for member in archive.infolist())
