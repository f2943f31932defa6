"""Leaves out records with outlying dates, such as 2002 or 2099 among articles of 2020."""

import time
from collections.abc import Iterable, Iterator
from datetime import datetime

from hotvent.analysis.records import Article, Record
from hotvent.config.settings import Settings
from hotvent.config.values import DAY
from hotvent.streams.decoding.errors import quoted
from hotvent.streams.files.problems import Problem, Report
from hotvent.streams.files.sorting import LocatedRecord

_MOST_ALIKE = 1000


class DateOutliers:
    """Needs two passes: `count` in any order, and then `set_aside` in order of time."""

    def __init__(self, settings: Settings, report: Report) -> None:
        self._settings, self._report = settings, report
        self._tomorrow, self._total, self._ahead = time.time() + DAY, 0, 0

    def count(self, entries: Iterable[LocatedRecord]) -> Iterator[LocatedRecord]:
        for entry in entries:
            self._total += 1
            self._ahead += entry[0] > self._tomorrow
            yield entry

    def set_aside(self, entries: Iterable[LocatedRecord]) -> Iterator[Record]:
        """Yield the records that are not outliers. If all are isolated, all are kept."""
        cause = f"is over {self._settings.windows.total} from every other date"
        waiting: list[LocatedRecord] = []
        any_close = False
        for entry, isolated in self._flag_isolated(self._up_to_the_present(entries)):
            if isolated:
                waiting.append(entry)
            else:
                any_close = True
                yield entry[3]
            while any_close and waiting:
                self._refuse(waiting.pop(0), cause)
        yield from (record for *_, record in waiting)

    @property
    def _few(self) -> int:
        return self._total // 20

    def _up_to_the_present(self, entries: Iterable[LocatedRecord]) -> Iterator[LocatedRecord]:
        """Drop records after a gap that ends in the future, unless nearly all records are there."""
        last = None
        for entry in entries:
            leaps = last is not None and entry[0] > max(self._tomorrow, last + DAY)
            if leaps and self._total - self._ahead > self._few:
                self._refuse(entry, "is in the future")
            else:
                last = entry[0]
                yield entry

    def _flag_isolated(
        self, entries: Iterable[LocatedRecord]
    ) -> Iterator[tuple[LocatedRecord, bool]]:
        """Flag each record that has no other within `windows.total`, bar a few of its own time."""
        last, held = None, list[LocatedRecord]()
        for entry in entries:
            gap = last is None or entry[0] - last > self._settings.windows.total
            if held and (entry[0] != last or len(held) >= min(self._few, _MOST_ALIKE)):
                yield from ((one, gap) for one in held)
                held = []
            if gap or held:
                held.append(entry)
            else:
                yield entry, False
            last = entry[0]
        yield from ((one, True) for one in held)

    def _refuse(self, entry: LocatedRecord, cause: str) -> None:
        moment, file, line, record = entry
        day = datetime.fromtimestamp(moment, self._settings.zone).date()
        cause = f"{quoted(record.id)} is set aside: its date, {day}, {cause}"
        self._report(Problem(file, line, cause, harmless=not isinstance(record, Article)))
