"""A topic's stage, judged against the volume of the whole stream."""

from collections.abc import Sequence

import numpy as np

from hotvent.analysis.snapshots import Stage
from hotvent.config.values import HOUR

HOURS = 48
_SPANS_A_DAY = 4
_BIRTH_HOURS = 25  # an older story that comes back is not born again


class VolumeClock:
    """Measures time in the stream's articles, so that a quiet night is a short time.

    `hourly` is the stream's articles in each of the last `HOURS`. A span is a quarter of the last
    day's articles: six hours, if the stream were even.
    """

    def __init__(self, hourly: Sequence[int]) -> None:
        # One more article an hour keeps time moving where the stream stops.
        self._volume = np.append(0, np.add(hourly, 1).cumsum())
        span = (self._volume[-1] - self._volume[-25]) / _SPANS_A_DAY
        self._ends = self._volume[-1] - np.arange(4 * _SPANS_A_DAY + 1) * span / 2

    def stage_of(self, counts: Sequence[int], listed_for: int) -> Stage:
        """Tell the stage from a topic's articles in each hour up to now, and its seconds listed.

        >>> stage_of = VolumeClock([100] * 48).stage_of
        >>> stage_of([1, 2], 0), stage_of([1, 0, 2, 3, 5, 8], 7200), stage_of([9] + [0] * 6, 7200)
        ('birth', 'growth', 'recession')
        >>> VolumeClock([100] * 42 + [5] * 6).stage_of([3] * 20 + [0] * 6, 7200)
        'mature'
        """
        totals, recent = np.zeros(HOURS + 1), counts[-HOURS:]
        totals[-len(recent) :] = np.cumsum(recent)
        totals = np.interp(self._ends, self._volume, totals)
        paces = (totals[:-2] - totals[2:]).tolist()  # the newest first, every half span
        if 3 * paces[0] < max(paces):
            return "recession"
        if listed_for < HOUR and len(counts) <= _BIRTH_HOURS:
            return "birth"
        return "growth" if paces[0] > 1.5 * paces[2] else "mature"
