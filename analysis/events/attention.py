"""The attention that articles draw, on the scale of their own stream."""

import numpy as np

from hotvent.analysis.arrays import Floats
from hotvent.analysis.windows.day import Articles
from hotvent.analysis.windows.participants import Participants

# With this share of its articles counted more than once, a stream is one of running totals.
_OBSERVED_SHARE = 0.1
# Where only a few articles have counts, some of the others stand in, so that there is a scale.
_STAND_INS, _MODEST_GAIN = 20, 10


def attention_in(day: Articles, participants: Participants) -> Floats:
    """Return `attention_of` each of the day's articles."""
    if not participants:
        return np.ones(len(day))
    return attention_of(*participants.totals([row.id for row in day.rows]))


def attention_of(first: Floats, later: Floats) -> Floats:
    """Return what each article gained, over what the typical one did; one where it is unknown.

    `first` are the totals that articles came with, and `later` those seen since. NaN is unknown.
    Where totals are observed over time, growth is what counts. A first total may then be the
    lifetime sum of a reused hashtag, so beyond the typical one it counts only by its logarithm.

    >>> first, later = np.array([100, 100, 9e6]), np.array([200, 50_000, 9e6 + 100])
    >>> int(attention_of(first, later).argmax())
    1
    """
    observed, unknown = ~np.isnan(later), np.isnan(first)
    if unknown.all():
        return np.ones(len(first))
    first = np.nan_to_num(first)
    totals = np.fmax(first, later)
    usual = np.median(first[~unknown]) + 1
    running = observed | (observed.mean() >= _OBSERVED_SHARE)
    gains = totals - first + np.where(running, usual * np.log1p(first / usual), first) + 1
    stand_ins = np.full(min(int(unknown.sum()), _STAND_INS), _MODEST_GAIN)
    typical = np.exp(np.log(np.append(gains[~unknown], stand_ins)).mean())
    return np.where(unknown, 1, gains / typical)
