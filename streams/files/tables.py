"""Rows under a header, wherever the header stands."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from hotvent.config.input import FieldNames
from hotvent.streams.decoding.layout import Layout
from hotvent.streams.decoding.objects import Fields
from hotvent.streams.files.problems import Problem, Report

HEADER_ROWS = 30  # how far down a header is looked for

Cells = Sequence[object]


class Header(NamedTuple):
    """A row of column names."""

    row: int
    names: list[str]
    fields: frozenset[str]
    """Those of Hotvent's fields that it has a column for."""


def find_header(rows: Iterable[tuple[int, Cells]], mapping: FieldNames) -> Header | None:
    """Return the first of the rows that name the most fields. Titles above it name few.

    >>> find_header(enumerate([["八月新闻"], [], ["标题", "发布时间"]], 1), FieldNames()).row
    3
    """
    headers = []
    for number, cells in rows:
        names = [str(cell).strip() for cell in cells]
        if fields := frozenset(Layout(names, mapping).places):
            headers.append(Header(number, names, fields))
    return max(headers, key=lambda header: len(header.fields), default=None)


def under_header(
    header: Header, rows: Iterable[tuple[int, Cells]], file: str, report: Report
) -> Iterator[tuple[int, Fields]]:
    """Yield the fields of each row that is neither empty nor the header again."""
    width = len(header.names)
    for number, row in rows:
        cells = [cell.strip() if isinstance(cell, str) else cell for cell in row]
        if number <= header.row or cells == header.names or _blank(cells):
            continue
        if not _blank(cells[width:]):
            cause = "the row has more cells than the header; quote texts that hold the separator"
            report(Problem(file, number, cause))
            continue
        fields: Fields = {}
        for name, cell in zip(header.names, cells, strict=False):
            fields.setdefault(name, cell)
        yield number, fields


def _blank(cells: Cells) -> bool:
    return all(cell == "" for cell in cells)
