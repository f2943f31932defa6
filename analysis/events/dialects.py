"""Joins stories that are one, in the words of different outlets: 川普 and 特朗普."""

from collections.abc import Callable

import numpy as np

from hotvent.analysis.arrays import Floats, Ints, grouped, renumbered
from hotvent.analysis.vectors.sparse import gram_matrix

# Smaller stories have too noisy a centroid.
_SMALLEST = 5
_WITHIN, _ACROSS = 0.25, 0.25


def join_dialects(
    stories: Ints, sources: Ints, gram_of: Callable[[Ints, Ints], Floats], cosine: float
) -> Ints:
    """Return new labels for the `stories` of some articles, which are numbered from 0.

    Two join if their centroids have this `cosine`, and their sources keep apart: two articles of
    one often share a source, and two from both a quarter as often. `gram_of` takes some of the
    articles and their groups.
    """
    sizes = np.bincount(stories)
    if len(large := (sizes >= _SMALLEST).nonzero()[0]) < 2:
        return stories
    members, sizes = (sizes.take(stories) >= _SMALLEST).nonzero()[0], sizes.take(large)
    groups, columns = renumbered(stories.take(members)), grouped(sources.take(members))[1]
    pairs = gram_matrix(groups, columns, np.ones(len(members)), len(large))
    within = np.sqrt((pairs.diagonal() - sizes) / (sizes * (sizes - 1)))
    within = within * within[:, None]
    apart = (within >= _WITHIN) & (pairs / (sizes * sizes[:, None]) <= _ACROSS * within)
    if not apart.any():
        return stories
    gram = gram_of(members, groups)
    lengths = np.sqrt(gram.diagonal() + 1e-9)
    cosines = np.triu(apart * gram / (lengths * lengths[:, None]))
    first, second = np.unravel_index(cosines.argmax(), cosines.shape)
    if cosines[first, second] < cosine:
        return stories
    return np.where(stories == large[second], large[first], stories)
