"""Drives the `Detector` over records that need no broker."""

from collections.abc import Iterable, Iterator

from hotvent.analysis.detector import Detector
from hotvent.analysis.records import Record, Watermark
from hotvent.analysis.segmenter import Segmenter
from hotvent.analysis.snapshots import Tick
from hotvent.config.settings import Settings
from hotvent.streams.watermarks import with_watermarks

__all__ = ["play", "with_watermarks"]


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
