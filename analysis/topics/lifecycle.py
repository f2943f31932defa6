"""A topic's stage, judged against the volume of the whole stream."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import accumulate
from operator import sub

from hotvent.analysis.snapshots import Stage
from hotvent.config.values import HOUR

HOURS = 48
_SPANS_A_DAY = 4
_BIRTH_HOURS = 25  # an older story that is listed again is past its birth


class VolumeClock:
    """Measures time in the stream's articles, so that a quiet night is a short time.

    `hourly` gives the stream's articles in each of the last `HOURS`. A span is a quarter of the
    last day's articles: six hours, if the stream were even.
    """

    def __init__(self, hourly: Callable[[], Sequence[int]]) -> None:
        self._hourly = hourly

    @cached_property
    def _ends(self) -> list[tuple[int, float]]:
        """The end of each half span, the newest first: an hour, and a fraction of that hour."""
        # One more article an hour keeps time moving where the stream stops.
        hourly, ends = [count + 1 for count in self._hourly()], []
        volume = list(accumulate(hourly, initial=0))
        step = (volume[-1] - volume[-25]) / _SPANS_A_DAY / 2
        for number in range(4 * _SPANS_A_DAY + 1):
            end = max(volume[-1] - number * step, 0)
            hour = bisect_right(volume, end, hi=HOURS) - 1
            ends.append((hour, (end - volume[hour]) / hourly[hour]))
        return ends

    def stage_of(self, counts: list[int], listed_for: int) -> Stage:
        """Tell the stage from a topic's articles in each hour up to now, and its seconds listed.

        Recession: the last span has under a third of the articles of the best in two days. Birth:
        listed within the hour. Growth: the last span has over 1.5 times those of the one before.

        >>> stage_of = VolumeClock(lambda: [100] * 48).stage_of
        >>> stage_of([1, 2], 0), stage_of([1, 0, 2, 3, 5, 8], 7200), stage_of([9] + [0] * 6, 7200)
        ('birth', 'growth', 'recession')
        >>> VolumeClock(lambda: [100] * 42 + [5] * 6).stage_of([3] * 20 + [0] * 6, 7200)
        'mature'
        """
        recent = [0] * (HOURS - len(counts)) + counts[-HOURS:]
        before = list(accumulate(recent, initial=0))
        totals = [before[hour] + part * recent[hour] for hour, part in self._ends]
        paces = list(map(sub, totals, totals[2:]))
        if 3 * paces[0] < max(paces):
            return "recession"
        if listed_for < HOUR and len(counts) <= _BIRTH_HOURS:
            return "birth"
        return "growth" if paces[0] > 1.5 * paces[2] else "mature"
