"""An event's stage, and its period by Lei's timeline relevance model."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from operator import sub

from hotvent.analysis.snapshots import Stage
from hotvent.config.values import HOUR

# The stage compares the articles of the last six hours with the six before, and with their peak.
_PACE_HOURS, _PEAK_HOURS = 6, 48
_BIRTH_HOURS = 25  # an older story that comes back is not born again


def stage_of(counts: Sequence[int], listed_for: int) -> Stage:
    """Tell the stage from the articles in each hour up to now, and the seconds on the hot list.

    >>> stage_of([1, 2], 0), stage_of([1, 0, 0, 2, 3, 5, 8], 7200), stage_of([9] + [0] * 6, 7200)
    ('birth', 'growth', 'recession')
    """
    totals = [0] * (_PACE_HOURS + 1) + list(accumulate(counts[-_PEAK_HOURS:]))
    paces = list(map(sub, totals[_PACE_HOURS:], totals))
    pace, earlier = paces[-1], paces[max(0, len(paces) - 1 - _PACE_HOURS)]
    if 3 * pace < max(paces):
        return "recession"
    if listed_for < HOUR and len(counts) <= _BIRTH_HOURS:
        return "birth"
    return "growth" if pace > 1.5 * earlier else "mature"


def recount(
    hourly: dict[int, int], hours: list[int], first_whole: int, oldest: int
) -> dict[int, int]:
    """Return the counts by hour: those of the day's articles, after the ones kept from before."""
    kept = {hour: count for hour, count in hourly.items() if oldest <= hour < first_whole}
    return kept | {hour: max(count, kept.get(hour, 0)) for hour, count in Counter(hours).items()}
