"""Plain text, for the commands that need no dates."""

from collections.abc import Iterable, Iterator

from hotvent.streams.decoding.objects import MAX_BYTES, TOO_LARGE, Fields
from hotvent.streams.files.source import Source
from hotvent.streams.files.tables import Header, lacking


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
