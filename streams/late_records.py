"""The rule for late records, the same for the workers, their recordings and `run`.

A late record counts in its own window, from the next tick on. Only an article that is older than
all the windows cannot: a count or a withdrawal may still concern an article that is known.
"""

from hotvent.analysis.records import Article, Record, Row, TermRow
from hotvent.config.settings import Settings
from hotvent.streams.decoding import BadRecord


class TooLate(BadRecord):
    """An article that is older than all the windows."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(f"it is older than the stored windows ({settings.windows.total})")


def check_lateness(record: Record | Row, settings: Settings, *clocks: int) -> None:
    """Raise `TooLate` for an article over `windows.total` behind any clock. 0 is no clock."""
    now, span = max(clocks), settings.windows.total
    if isinstance(record, Article | TermRow) and now and record.time < now - span:
        raise TooLate(settings)
