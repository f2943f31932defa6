"""The time factor of the default method: a z-score against the term's own history."""

from typing import NamedTuple

import numpy as np

from hotvent.analysis.arrays import Floats
from hotvent.analysis.windows.frequencies import Counts

# jieba's IDF table stands in for this many articles of history.
PRIOR_ARTICLES = 20
# Its documents are far shorter than news articles, and a day of news is full of the same words.
_PRIOR_LENGTH = 30


class Burst(NamedTuple):
    """How terms stand in the last 24 hours against the rest of TW."""

    expected: Floats
    """The articles that history would give a day of this size."""
    spread: Floats
    """The standard deviation of that number."""
    rise: Floats
    """The excess over it, in standard deviations; never negative."""


def burst_of(counts: Counts, prior_idf: Floats) -> Burst:
    """Return each term's rise: `(k - Np) / sqrt(N² var + Np + 1)`.

    `k` of the day's `N` articles hold the term. `p` is its share of all earlier articles and
    `var` the variance of that share between windows; `Np + 1` is sampling noise. Shares, unlike
    counts, are not moved by a gap in the input or by a busy day.
    """
    past, sizes = counts.windows.astype(np.float32), counts.window_sizes.astype(np.float32)
    past[-1] -= counts.day
    sizes[-1] -= counts.day_size
    total = sizes.sum() + PRIOR_ARTICLES
    seen = past.sum(axis=0)
    # The prior may raise the share, but must not make the words of a short history look new.
    share = (seen + PRIOR_ARTICLES * prior_share(prior_idf)) / total
    share = np.maximum(share, seen / max(sizes.sum(), 1))
    sizes = sizes[:, None]
    variance = (np.square(past - share * sizes) / np.maximum(sizes, 1)).sum(axis=0) / total
    expected = share * counts.day_size
    spread = np.sqrt(variance * counts.day_size**2 + expected + 1)
    return Burst(expected, spread, np.maximum(counts.day - expected, 0) / spread)


def lasting_burst_of(counts: Counts, prior_idf: Floats) -> Burst:
    """Like `burst_of`, but against the older windows alone, which a young story has not touched."""
    windows, sizes = counts.windows.copy(), counts.window_sizes.copy()
    if sizes[:-1].sum() >= counts.day_size:
        windows[-1], sizes[-1] = counts.day, counts.day_size
    return burst_of(counts._replace(windows=windows, window_sizes=sizes), prior_idf)


def prior_share(prior_idf: Floats) -> Floats:
    """Return the share of articles that a word of this IDF would be in."""
    share: Floats = -np.expm1(-_PRIOR_LENGTH * np.exp(-prior_idf))
    return share
