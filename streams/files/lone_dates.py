"""Dates that must be slips, such as 2002 among articles of 2020."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from hotvent.analysis.records import Article, Record
from hotvent.config.settings import Settings
from hotvent.streams.decoding.errors import quoted
from hotvent.streams.files.problems import Problem, Report
from hotvent.streams.files.sorting import Entry


def without_lone_dates(
    entries: Iterable[Entry], settings: Settings, report: Report
) -> Iterator[Record]:
    """Set aside each record that is further than TW from all others: its date is a slip.

    Where every record is that far from the next, none stands out, and all are kept.
    """
    waiting: list[Entry] = []
    any_close = False
    for entry, lone in _with_loneness(entries, settings.windows.total):
        if lone:
            waiting.append(entry)
        else:
            any_close = True
            yield entry[3]
        while any_close and waiting:
            report(_lone(waiting.pop(0), settings))
    yield from (record for *_, record in waiting)


def _with_loneness(entries: Iterable[Entry], reach: int) -> Iterator[tuple[Entry, bool]]:
    last, gap_before = None, True
    for entry in entries:
        if last:
            gap_after = entry[0] - last[0] > reach
            yield last, gap_before and gap_after
            gap_before = gap_after
        last = entry
    if last:
        yield last, gap_before


def _lone(entry: Entry, settings: Settings) -> Problem:
    time, file, line, record = entry
    day = datetime.fromtimestamp(time, settings.zone).date()
    cause = (
        f"{quoted(record.id)} is set aside: its date, {day}, "
        f"is over {settings.windows.total} from every other record's"
    )
    return Problem(file, line, cause, harmless=not isinstance(record, Article))
