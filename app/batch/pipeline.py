"""Drives the `Detector`s over records that need no broker."""

import heapq
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from hotvent.analysis.channels import ChannelDetector, Router
from hotvent.analysis.detector import Detector
from hotvent.analysis.records import Record, Row, Watermark
from hotvent.analysis.segmenter import Segmenter
from hotvent.analysis.snapshots import Tick
from hotvent.config.channels import WHOLE_STREAM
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
    """Yield the ticks of the whole stream."""
    detectors = {WHOLE_STREAM: detector or Detector(settings)}
    return play_channels(items, settings, detectors, segmenting)


def play_channels(
    items: Iterable[Record | Watermark],
    settings: Settings,
    detectors: Mapping[str, Detector],
    segmenting: Segmenting | None = None,
) -> Iterator[Tick]:
    """Segment each record once, and yield the channels' ticks in order of time.

    When a tick is yielded, its detector has closed no later one.
    """
    router, routes = Router(settings, list(detectors)), deque[Sequence[str]]()

    def routed() -> Iterator[Batch]:
        records: list[Record] = []
        for item in items:
            if isinstance(item, Watermark):
                yield records, item
                records = []
            elif channels := router.channels_of(item):
                records.append(item)
                routes.append(channels)

    for rows, watermark in (segmenting or in_turn(settings))(routed()):
        by_channel: dict[str, list[Row]] = {name: [] for name in detectors}
        for row in rows:
            for name in routes.popleft():
                by_channel[name].append(row)
        for name, detector in detectors.items():
            detector.add(by_channel[name])
        ticks = [detector.advance(watermark.time) for detector in detectors.values()]
        yield from heapq.merge(*ticks, key=lambda tick: tick.at)


def new_detectors(settings: Settings, channels: Iterable[str]) -> dict[str, Detector]:
    return {name: ChannelDetector(settings, name) for name in channels}


def in_turn(settings: Settings) -> Segmenting:
    """Segment each batch in this process, when it is needed."""
    segmenter = Segmenter(settings)
    return lambda batches: ((segmenter.rows(records), mark) for records, mark in batches)
