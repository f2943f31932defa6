"""CSV and TSV, with whichever separator the header uses, and plain text."""

import csv
from collections.abc import Iterable, Iterator

from hotvent.config.input import FieldNames
from hotvent.streams.decoding.objects import MAX_BYTES, TOO_LARGE, Fields
from hotvent.streams.files.source import Source
from hotvent.streams.files.tables import Header, find_header, lacking

_SEPARATORS = ",\t;|，"


def find_separator(lines: list[str], mapping: FieldNames) -> tuple[str, Header] | None:
    """Return the separator that gives the best header among the first lines, and that header."""
    found = []
    for separator in _SEPARATORS:
        rows = (_cells_of_line(line, separator) for line in lines)
        if header := find_header(enumerate(rows, 1), mapping):
            found.append((separator, header))
    return max(found, key=lambda pair: len(pair[1].fields), default=None)


def delimited_rows(lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Yield each row and the number of its first line. A stray quote swallows no other row.

    >>> list(delimited_rows(['"a,1', '"b",2'], ","))
    [(1, ['"a', '1']), (2, ['b', '2'])]
    """
    csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))
    taken: list[str] = []

    def remembered() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    reader, number = _reader(remembered(), separator), 1
    while True:
        try:
            yield number, next(reader)
        except StopIteration:
            return
        except csv.Error:
            yield from enumerate((_cells_of_line(line, separator) for line in taken), number)
        number += len(taken)
        taken.clear()


def _cells_of_line(line: str, separator: str) -> list[str]:
    try:
        return next(_reader([line], separator), [])
    except csv.Error:
        return line.rstrip("\r\n").split(separator)


def _reader(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)


def is_prose(source: Source, separator: str, header: Header | None) -> bool:
    if source.suffix in (".csv", ".tsv"):
        return False
    if not header or lacking(header, dated=False):
        return True
    if separator == "，" and len(header.fields) < len(header.names):
        return True  # a sentence that lists 标题，内容，来源
    # A line of prose may well be one field's name, such as "Summary".
    return len(header.fields) < 2 and (header.row > 1 or len(header.names) < 2)


def prose_fields(source: Source, lines: Iterable[str]) -> Iterator[Fields]:
    """Yield a whole text as one record. A first line that stands apart is its title."""
    kept, size = [], 0
    for line in lines:
        kept.append(line.strip())
        if (size := size + len(line)) > MAX_BYTES:
            raise source.error(len(kept), TOO_LARGE)
    text = "\n".join(kept).strip()
    title, gap, body = text.partition("\n\n")
    if gap and "\n" not in title and len(title) <= 100:
        yield {"id": source.name, "title": title, "text": body}
    elif text:
        yield {"id": source.name, "text": text}
