"""Drives the `Detector` over records that need no broker."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from hotvent.analysis.detector import Detector
from hotvent.analysis.records import Record, Row, Watermark
from hotvent.analysis.segmenter import Segmenter
from hotvent.analysis.snapshots import Tick
from hotvent.config.settings import Settings

T = TypeVar("T")
U = TypeVar("U")

# Cutting words, about half of the work, runs outside the GIL; more threads would only queue for it.
_THREADS, _BATCHES_AHEAD = 2, 12


def play(
    items: Iterable[Record | Watermark],
    settings: Settings,
    detector: Detector | None = None,
    *,
    ahead: bool = False,
) -> Iterator[Tick]:
    """Segment the records, and close ticks as the watermarks among them allow.

    With `ahead`, later items are read and segmented on a second core meanwhile. The ticks are the
    same, but each waits for those later items, so it suits only input that is all there already.
    """
    segmenter, detector = Segmenter(settings), detector or Detector(settings)

    def segment(batch: tuple[list[Record], Watermark]) -> tuple[list[Row], Watermark]:
        return segmenter.rows(batch[0]), batch[1]

    batches = _batches(items)
    for rows, watermark in _map_ahead(segment, batches) if ahead else map(segment, batches):
        detector.add(rows)
        yield from detector.advance(watermark.time)


def _batches(items: Iterable[Record | Watermark]) -> Iterator[tuple[list[Record], Watermark]]:
    records: list[Record] = []
    for item in items:
        if isinstance(item, Watermark):
            yield records, item
            records = []
        else:
            records.append(item)


def _map_ahead(function: Callable[[T], U], items: Iterable[T]) -> Iterator[U]:
    pending: deque[Future[U]] = deque()
    with ThreadPoolExecutor(_THREADS) as pool:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > _BATCHES_AHEAD:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
