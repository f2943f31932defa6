"""The participants that an article gained, relative to the other articles of the day."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from hotvent.analysis.arrays import Floats
from hotvent.analysis.windows.participants import Participants

# With this share of its articles counted more than once, a stream is one of running totals.
_OBSERVED_SHARE = 0.1
# Where only a few articles have counts, up to 20 others count with a gain of 10.
_STAND_INS, _MODEST_GAIN = 20, 10
_SAMPLE = 1000


def attention_of(ids: Sequence[str], participants: Participants, day_size: int) -> list[float]:
    """Return each article's gain over the day's geometric mean gain, or 1 if it has no count.

        gain = 1 + (highest total − first) + m × ln(1 + first / m),  m = 1 + median first total

    The logarithm is there because a first total may be the lifetime sum of a reused hashtag. An
    article counted once, in a stream that seldom counts again, has `gain = 1 + first`.

    >>> first = {"a": (0, 100), "b": (0, 100), "c": (0, 9_000_000)}
    >>> participants = Participants(first, later={"a": 200, "b": 50_000, "c": 9_000_100})
    >>> a, b, c = attention_of("abc", participants, 3)
    >>> b > c > a
    True
    """
    if not (ids and participants):
        return [1.0] * len(ids)
    counted = len(participants.first)
    sample = list(islice(participants.first, 0, None, -(-counted // _SAMPLE)))
    first, later = participants.totals([*sample, *ids])
    usual = np.median(first[: len(sample)]) + 1
    running = ~np.isnan(later) | (len(participants.later) >= _OBSERVED_SHARE * day_size)
    gains = np.fmax(first, later) - first + 1
    gains += np.where(running, usual * np.log1p(first / usual), first)
    stand_ins = np.full(min(day_size - counted, _STAND_INS), _MODEST_GAIN)
    typical = np.exp(np.log(np.append(gains[: len(sample)], stand_ins)).mean())
    relative: Floats = gains[len(sample) :] / typical
    return list(np.where(np.isnan(relative), 1, relative).tolist())
