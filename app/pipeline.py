"""Drives the `Detector` over records that need no broker."""

from collections.abc import Iterable, Iterator

from hotvent.analysis.detector import Detector
from hotvent.analysis.grid import tick_after
from hotvent.analysis.records import Record, Watermark
from hotvent.analysis.segmenter import Segmenter
from hotvent.analysis.snapshots import Tick
from hotvent.config.settings import Settings

_RECORDS_PER_WATERMARK = 256


def play(
    items: Iterable[Record | Watermark], settings: Settings, detector: Detector | None = None
) -> Iterator[Tick]:
    """Segment the records, and close ticks as the watermarks among them allow."""
    segmenter, detector = Segmenter(settings), detector or Detector(settings)
    records: list[Record] = []
    for item in items:
        if isinstance(item, Watermark):
            detector.add(segmenter.rows(records))
            records = []
            yield from detector.advance(item.time)
        else:
            records.append(item)


def with_watermarks(records: Iterable[Record], settings: Settings) -> Iterator[Record | Watermark]:
    """Add watermarks to records in order of time. The last closes the last record's tick."""
    record = None
    for count, record in enumerate(records, 1):
        yield record
        if count % _RECORDS_PER_WATERMARK == 0:
            yield Watermark(record.time)
    if record:
        yield Watermark(tick_after(record.time, settings.every, settings.zone))
