"""Watermarks for records that are in order of time, and when the wall clock may take over."""

from collections.abc import Iterable, Iterator

from hotvent.analysis.grid import tick_after
from hotvent.analysis.records import Record, Watermark
from hotvent.config.settings import Settings
from hotvent.config.values import DAY, MINUTE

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


def pause_before_live(lag: float) -> float:
    """Return how long to wait for more history, when the newest article is `lag` seconds old.

    It is a minute for each day of lag: following the wall clock closes those ticks for good.

    >>> pause_before_live(4 * DAY), pause_before_live(3600)
    (240.0, 2.5)
    """
    return max(lag, 0) * MINUTE / DAY
