"""Watermarks for records that are already in order of time."""

from collections.abc import Iterable, Iterator

from hotvent.analysis.grid import tick_after
from hotvent.analysis.records import Record, Watermark
from hotvent.config.settings import Settings

_RECORDS_PER_WATERMARK = 256


def with_watermarks(records: Iterable[Record], settings: Settings) -> Iterator[Record | Watermark]:
    """Add watermarks to records in order of time. The last closes the last record's tick."""
    record = None
    for count, record in enumerate(records, 1):
        yield record
        if count % _RECORDS_PER_WATERMARK == 0:
            yield Watermark(record.time)
    if record:
        yield Watermark(tick_after(record.time, settings.every, settings.zone))
