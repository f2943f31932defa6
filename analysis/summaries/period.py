"""When a query was hot, for Lei's timeline relevance model."""

import numpy as np
from scipy.sparse import csr_array

from hotvent.analysis.arrays import Floats, Mask
from hotvent.config.values import DAY, HOUR

# Talk of a story starts this long before it enters the hot list, and ends this long after it left.
BEFORE, AFTER = 12 * HOUR, 6 * HOUR
_HOT_SHARE = 0.02
"""A post is part of a burst while the day around it has this share of the busiest day's posts."""
_PAUSE = 3 * DAY
_SAME_BY_HASHTAG, _SAME_BY_WORDS = 0.5, 0.15
"""The cosine at which two bursts tell one story. Hashtags are used again for the next flood,
whereas a query for a name should find all its bursts."""


def hot_span(times: Floats, vectors: csr_array, by_hashtag: bool) -> tuple[float, float]:
    """Return the first and last time at which some posts, in order of time, were hot.

    A file has no hot list to say so. The span is their largest burst, stretched over the other
    bursts that tell the same story: a trial belongs to its crime, but not every #earthquake is one.
    """
    around = times.searchsorted(times + DAY / 2, "right") - times.searchsorted(times - DAY / 2)
    hot = np.flatnonzero(around >= _HOT_SHARE * around.max())
    bursts = np.split(hot, np.flatnonzero(np.diff(times[hot]) > _PAUSE) + 1)
    largest = max(bursts, key=len)
    # What nearly all the posts hold is the query itself, which says nothing of their story.
    telling = np.bincount(vectors.indices, minlength=vectors.shape[1]) < 0.9 * len(times)
    story = _direction(vectors[largest], telling)
    same = _SAME_BY_HASHTAG if by_hashtag else _SAME_BY_WORDS
    told = [
        burst
        for burst in bursts
        if burst is largest or _direction(vectors[burst], telling) @ story >= same
    ]
    return times[told[0][0]], times[told[-1][-1]]


def _direction(vectors: csr_array, columns: Mask) -> Floats:
    total: Floats = vectors.sum(axis=0) * columns
    return total / (np.linalg.norm(total) or 1)
