"""The time factor of the default method: a z-score against the term's own history."""

from math import sqrt
from typing import Any, NamedTuple

import numpy as np

from hotvent.analysis.arrays import Floats
from hotvent.analysis.text.lexicon import PRIOR_ARTICLES, key_prior
from hotvent.analysis.windows.frequencies import Counts, WordCounts


class Burst(NamedTuple):
    """A term's document frequency in the last 24 hours, compared with the rest of TW."""

    expected: float
    """The articles that history would give a day of this size."""
    deviation: float
    """The standard deviation of that number."""
    z_score: float
    """The excess over it, in standard deviations; never negative."""


def burst_of(word: WordCounts, lasting: bool = False) -> Burst:
    """Return a word's z-score: `(k − Np) / √(N² var + Np + 1)`.

    `k` of the day's `N` articles hold the word. `p` is its share of all earlier articles and
    `var` the variance of that share between windows; `Np + 1` is sampling noise. Shares, unlike
    counts, are not moved by a gap in the input or by a busy day. A `lasting` burst is measured
    against the windows before the last, so that a story's first days do not raise its baseline.
    """
    past, sizes = _history(word, lasting)
    articles = sum(sizes)
    share, squares = float(_share(sum(past), articles, key_prior(word.key).frequency)), 0.0
    for count, size in zip(past, sizes, strict=True):
        squares += (count - share * size) ** 2 / (size or 1)
    expected = share * word.day_size
    deviation = sqrt(squares / (articles + PRIOR_ARTICLES) * word.day_size**2 + expected + 1)
    return Burst(expected, deviation, max(word.day - expected, 0) / deviation)


def expected_of(counts: Counts, prior_frequency: Floats) -> Floats:
    """Return `Np` of a `lasting` burst, for many words at once."""
    past, sizes = _history(counts, lasting=True)
    expected: Floats = _share(sum(past), sum(sizes), prior_frequency) * counts.day_size
    return expected


def _history(counts: Counts | WordCounts, lasting: bool) -> tuple[list[Any], list[int]]:
    """Return the document frequencies and sizes of the windows, without the day."""
    (*older, last), (*sizes, size) = counts.windows, counts.window_sizes
    if size < counts.day_size:  # between whole hours, the day is longer than a window of one day
        last, size = last + older.pop(), size + sizes.pop()
    if lasting and sum(sizes) >= counts.day_size:
        return older, sizes
    return [*older, last - counts.day], [*sizes, size - counts.day_size]


def _share(frequency: Any, articles: int, prior_frequency: Floats | float) -> Any:
    """Return `max((df + prior df) / (N + prior N), df / N)`.

    The prior may raise the share, but must not make the words of a short history look new.
    """
    smoothed = (frequency + prior_frequency) / (articles + PRIOR_ARTICLES)
    return np.maximum(smoothed, frequency / (articles or 1))
