"""Lei's similarity between hashtags."""

from collections.abc import Hashable, Sequence
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from hotvent.analysis.arrays import Floats, bounds_of

LEAST_SIMILARITY = 0.11


def incidence(rows: Sequence[Sequence[Hashable]], names: Sequence[Hashable]) -> csr_array:
    """Return a matrix with a one where a row holds a name."""
    column_of = {name: column for column, name in enumerate(names)}
    held = [[column_of[name] for name in row if name in column_of] for row in rows]
    columns = np.fromiter(chain.from_iterable(held), np.int64)
    bounds = bounds_of([len(row) for row in held])
    return csr_array((np.ones(len(columns)), columns, bounds), shape=(len(rows), len(names)))


def similarity_to_first(posts: csr_array, authors: csr_array, beyond_chance: bool) -> Floats:
    """Return Lei's W₁ (eq. 4 to 7) of each hashtag to the first.

    `posts` has a row for each post and a column for each hashtag, `authors` a column for each
    user. With `beyond_chance`, an overlap counts only if it is more than one post or user, and
    more than chance would give: an outlet that uses every hashtag does not make them alike.
    """
    users = csr_array(authors.T @ posts > 0).astype(np.float64)
    similarity = _overlap(users, beyond_chance) + _overlap(posts, beyond_chance)
    return np.where(similarity >= LEAST_SIMILARITY, similarity, 0)


def _overlap(frequencies: csr_array, beyond_chance: bool) -> Floats:
    """Return each column's Jaccard index with the first, over the highest of any pair."""
    shared = (frequencies.T @ frequencies).toarray()
    sizes = shared.diagonal().copy()
    np.fill_diagonal(shared, 0)
    jaccard = shared / np.maximum(sizes[:, None] + sizes - shared, 1)
    if beyond_chance:
        jaccard[(shared < 2) | (shared * frequencies.shape[0] <= sizes[:, None] * sizes)] = 0
    overlap: Floats = jaccard[0] / (jaccard.max() or 1)
    return overlap
