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
    deviation: Floats
    """The standard deviation of that number."""
    z_score: Floats
    """The excess over it, in standard deviations; never negative."""


def burst_of(counts: Counts, prior_idf: Floats) -> Burst:
    """Return each term's z-score: `(k − Np) / √(N² var + Np + 1)`.

    `k` of the day's `N` articles hold the term. `p` is its share of all earlier articles and
    `var` the variance of that share between windows; `Np + 1` is sampling noise. Shares, unlike
    counts, are not moved by a gap in the input or by a busy day.
    """
    past, sizes = counts.windows.astype(float), counts.window_sizes.astype(float)
    past[-1] -= counts.day
    sizes[-1] -= counts.day_size
    articles, sizes = sum(sizes.tolist()), sizes[:, None]
    share = _usual_share(np.add.reduce(past), articles, prior_idf)
    squares = np.add.reduce(np.square(past - share * sizes) / np.maximum(sizes, 1))
    expected = share * counts.day_size
    deviation = np.sqrt(squares * (counts.day_size**2 / (articles + PRIOR_ARTICLES)) + expected + 1)
    return Burst(expected, deviation, np.maximum(counts.day - expected, 0) / deviation)


def without_last_window(counts: Counts) -> Counts:
    """Leave as history only the older windows, which a young story has not touched."""
    windows, sizes = counts.windows.copy(), counts.window_sizes.copy()
    if sum(sizes[:-1].tolist()) >= counts.day_size:
        windows[-1], sizes[-1] = counts.day, counts.day_size
    return Counts(windows, sizes, counts.day, counts.day_size)


def expected_of(counts: Counts, prior_idf: Floats) -> Floats:
    """Return `burst_of(...).expected` alone."""
    articles = sum(counts.window_sizes.tolist()) - counts.day_size
    frequency = np.add.reduce(counts.windows) - counts.day
    return _usual_share(frequency, articles, prior_idf) * counts.day_size


def prior_frequency(prior_idf: Floats) -> Floats:
    """Return how many of `PRIOR_ARTICLES` a word of this IDF would be in."""
    frequency: Floats = np.expm1(np.exp(-prior_idf) * -_PRIOR_LENGTH) * -PRIOR_ARTICLES
    return frequency


def _usual_share(frequency: Floats, articles: float, prior_idf: Floats) -> Floats:
    # The prior may raise the share, but must not make the words of a short history look new.
    smoothed = (frequency + prior_frequency(prior_idf)) / (articles + PRIOR_ARTICLES)
    share: Floats = np.maximum(smoothed, frequency / max(articles, 1))
    return share
