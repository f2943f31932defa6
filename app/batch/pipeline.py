"""Drives the `Detector` over records that need no broker."""

from collections.abc import Callable, Iterable, Iterator

from hotvent.analysis.detector import Detector
from hotvent.analysis.records import Record, Row, Watermark
from hotvent.analysis.segmenter import Segmenter
from hotvent.analysis.snapshots import Tick
from hotvent.config.settings import Settings

Batch = tuple[list[Record], Watermark]
Segmented = tuple[list[Row], Watermark]
Segmenting = Callable[[Iterable[Batch]], Iterable[Segmented]]


def play(
    items: Iterable[Record | Watermark],
    settings: Settings,
    detector: Detector | None = None,
    segmenting: Segmenting | None = None,
) -> Iterator[Tick]:
    """Segment the records, and close ticks as the watermarks among them allow."""
    detector = detector or Detector(settings)
    for rows, watermark in (segmenting or in_turn(settings))(_batches(items)):
        detector.add(rows)
        yield from detector.advance(watermark.time)


def in_turn(settings: Settings) -> Segmenting:
    """Segment each batch in this process, when it is needed."""
    segmenter = Segmenter(settings)
    return lambda batches: ((segmenter.rows(records), mark) for records, mark in batches)


def _batches(items: Iterable[Record | Watermark]) -> Iterator[Batch]:
    records: list[Record] = []
    for item in items:
        if isinstance(item, Watermark):
            yield records, item
            records = []
        else:
            records.append(item)
