"""Finds a table's header among its first rows, and reads the rows under it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from hotvent.config.input import FieldNames
from hotvent.streams.decoding.layout import Layout
from hotvent.streams.decoding.objects import Fields
from hotvent.streams.files.problems import Problem, Report

HEADER_ROWS = 30  # how far down a header is looked for
_NO_VALUE = {"NULL", "null", "\\N", "NaN", "nan", "None"}  # as databases and data frames export it

Cells = Sequence[object]


class Header(NamedTuple):
    """A row of column names."""

    row: int
    names: list[str]
    fields: frozenset[str]
    """Those of Hotvent's fields that it has a column for."""


def find_header(rows: Iterable[tuple[int, Cells]], mapping: FieldNames) -> Header | None:
    """Return the first of the rows that name the most fields, which skips any caption.

    >>> find_header(enumerate([["八月新闻"], [], ["标题", "发布时间"]], 1), FieldNames()).row
    3
    """
    headers = []
    for number, cells in rows:
        names = [str(cell).strip() for cell in cells]
        if fields := frozenset(Layout(names, mapping).places):
            headers.append(Header(number, names, fields))
    return max(headers, key=lambda header: len(header.fields), default=None)


def lacking(header: Header | None, dated: bool) -> str:
    """Return the field that a table cannot do without and has no column for, if any."""
    fields = header.fields if header else frozenset()
    if not fields & {"title", "text"}:
        about_articles = fields & {"observed_at", "withdrawn_at"} and fields & {"id", "url"}
        return "" if about_articles else "text"
    return "published_at" if dated and "published_at" not in fields else ""


def under_header(
    header: Header, rows: Iterable[tuple[int, Cells]], file: str, report: Report
) -> Iterator[tuple[int, Fields]]:
    """Yield the fields of each row that is neither empty nor the header again."""
    width = len(header.names)
    for number, row in rows:
        if number <= header.row or _blank(row):
            continue
        cells = [_typed(cell) if isinstance(cell, str) else cell for cell in row]
        if cells == header.names or _blank(cells):
            continue
        if not _blank(cells[width:]):
            cause = "the row has more cells than the header; quote texts that hold the separator"
            report(Problem(file, number, cause))
            continue
        fields: Fields = {}
        for name, cell in zip_longest(header.names, cells[:width], fillvalue=""):
            fields.setdefault(name, cell)
        yield number, fields


def _typed(cell: str) -> str:
    text = cell.strip()
    return "" if text in _NO_VALUE else text


def _blank(cells: Cells) -> bool:
    return cells.count("") == len(cells)
