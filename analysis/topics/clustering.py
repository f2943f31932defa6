"""Lei's BinaryKmeans_HAC: split by bisecting K-means, then merge by average link."""

from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.sparse import csr_array
from scipy.spatial.distance import squareform

from hotvent.analysis.arrays import Floats, Ints, Mask, grouped, owners, run_starts, sum_by

_ITERATIONS = 2
_GRAIN = 1024
_BLOCK_ROWS = 4096


def unit_rows(
    weights: Floats, columns: Ints, bounds: Ints, width: int, norms: Floats | float = 1
) -> csr_array:
    """Return a matrix whose rows have length one, or `norms`, from each row's weights end to end.

    The values are rounded to 1/1024. Their dot products are then exact in float32, so that
    neither the order of a sum nor the processor can change a result.
    """
    rows = owners(bounds)
    lengths = np.sqrt(np.bincount(rows, weights * weights, len(bounds) - 1))
    values = np.rint(
        weights * (_GRAIN * norms / np.maximum(lengths, 1e-9)).astype(np.float32)[rows]
    )
    values = (values / _GRAIN).astype(np.float32, copy=False)
    return csr_array((values, columns, bounds), shape=(len(bounds) - 1, width))


def cosines(vectors: csr_array) -> Floats:
    """Return the dense matrix of cosines between unit rows."""
    similarity: Floats = (vectors @ vectors.T).toarray()
    return similarity


def bisecting_hac(similarity: Floats, cohesion: float, link: float) -> Ints:
    """Cluster by a matrix of cosines, and return a label for each row, numbered from 0.

    The number of clusters is not known in a stream, so both phases stop on cohesion: clusters are
    bisected until each member's mean cosine to the others is at least `cohesion`, then merged
    while their average link is at least `link`. Memory grows with the square of the rows: beyond
    a few thousand, cluster a part of them and use `nearest_cluster` for the rest.

    >>> bisecting_hac(np.array([[1, 0.9, 0], [0.9, 1, 0], [0, 0, 1]]), 0.3, 0.2).tolist()
    [0, 0, 1]
    """
    if len(similarity) < 2:
        return np.zeros(len(similarity), np.int64)
    return _merge(similarity, _bisect(similarity, cohesion), link)


def nearest_cluster(vectors: csr_array, members: csr_array, labels: Ints) -> tuple[Ints, Floats]:
    """Return, for each vector, the cluster of `members` with the highest mean cosine, and that."""
    sizes = np.bincount(labels)
    cells = members.indices, labels[owners(members.indptr)]
    sums = csr_array((members.data, cells), shape=(members.shape[1], len(sizes)))
    nearest, links = np.zeros(vectors.shape[0], np.int64), np.zeros(vectors.shape[0])
    for start in range(0, len(links), _BLOCK_ROWS):
        rows = slice(start, start + _BLOCK_ROWS)
        block = vectors[rows] if len(links) > _BLOCK_ROWS else vectors
        means = (block @ sums).toarray() / np.maximum(sizes, 1).astype(np.float32)
        nearest[rows], links[rows] = means.argmax(axis=1), means.max(axis=1)
    return nearest, links


def block_sums(similarity: Floats, labels: Ints) -> Floats:
    """Return the sum of the cosines between each two clusters."""
    count = labels.max(initial=-1) + 1
    blocks = labels[:, None] * count + labels
    return sum_by(blocks.ravel(), similarity.ravel()).reshape(count, count)


class _Pairs(NamedTuple):
    """Pairs of rows, each in both orders, with their cosines."""

    first: Ints
    second: Ints
    cosines: Floats

    def where(self, kept: Mask) -> "_Pairs":
        places = kept.nonzero()[0]
        return _Pairs(self.first.take(places), self.second.take(places), self.cosines.take(places))


def _bisect(similarity: Floats, cohesion: float) -> Ints:
    """Split every loose cluster in two, all in one step, until none is loose.

    Lei splits the cluster of highest SSE first. With cohesion as the stop, each loose cluster is
    split sooner or later, so the order makes no difference. Rows that no chain of close pairs
    connects would be parted in the end, so they start apart.
    """
    labels = islands(similarity >= cohesion)
    first, second = np.divmod(np.flatnonzero(labels == labels[:, None]), len(labels))
    pairs = _Pairs(first, second, similarity[first, second]).where(first != second)
    while True:
        totals = sum_by(pairs.first, pairs.cosines, len(labels))
        others = np.bincount(pairs.first, minlength=len(labels))
        loose = np.bincount(labels, totals < cohesion * others).take(labels) > 0
        if not loose.any():
            return labels
        pairs = pairs.where(loose.take(pairs.first))
        labels = grouped(2 * labels + (_two_means(pairs, labels, totals, similarity) & loose))[1]
        pairs = pairs.where(labels.take(pairs.first) == labels.take(pairs.second))


def islands(close: Mask) -> Ints:
    """Label the connected components of a symmetric matrix."""
    first, second = np.divmod(np.flatnonzero(close), len(close))
    labels = np.arange(len(close))
    while True:
        lowest = labels.copy()
        np.minimum.at(lowest, first, labels.take(second))
        if (lowest == labels).all():
            return grouped(labels)[1]
        labels = lowest.take(lowest)


def _two_means(pairs: _Pairs, labels: Ints, totals: Floats, similarity: Floats) -> Mask:
    """Give each row a side of its cluster, by K-means seeded at the medoid and far from it."""
    rows, own = np.arange(len(labels)), similarity.diagonal()
    medoids = _best(labels, totals)
    to_medoid = similarity[rows, medoids[labels]]
    remoteness = -to_medoid
    remoteness[medoids] = -np.inf
    opposites = _best(labels, remoteness)
    far: Mask = similarity[rows, opposites[labels]] >= to_medoid
    for _ in range(_ITERATIONS):
        far[opposites], far[medoids] = True, False
        to_far = sum_by(pairs.first, pairs.cosines * far.take(pairs.second), len(rows)) + far * own
        far = _error(far, to_far, labels) < _error(~far, totals + own - to_far, labels)
    far[opposites], far[medoids] = True, False
    return far


def _error(members: Mask, dots: Floats, labels: Ints) -> Floats:
    """Return each row's squared distance to the mean of its cluster's members, less a constant."""
    sizes = np.maximum(sum_by(labels, members), 1)
    error: Floats = (sum_by(labels, dots * members) / sizes**2)[labels] - 2 * dots / sizes[labels]
    return error


def _best(labels: Ints, scores: Floats) -> Ints:
    order = np.lexsort((-scores, labels))
    return order[run_starts(labels[order])]


def _merge(similarity: Floats, leaves: Ints, link: float) -> Ints:
    count, sizes = len(leaves), np.bincount(leaves)
    means = block_sums(similarity, leaves) / sizes / sizes[:, None]
    np.fill_diagonal(means, 2)
    # scipy's HAC starts from single rows, so each row stands in for its whole leaf.
    distances = 2 - squareform(means.take(leaves, 0).take(leaves, 1), checks=False)
    merges = linkage(np.maximum(distances, 0), "average")
    pairs = merges[merges[:, 2] <= 2 - link, :2].astype(np.int64)
    parents = np.arange(count + len(pairs))
    parents[pairs] = np.arange(count, count + len(pairs))[:, None]
    while not np.array_equal(roots := parents[parents], parents):
        parents = roots
    _, firsts, labels = np.unique(parents[:count], return_index=True, return_inverse=True)
    ranks: Ints = firsts.argsort().argsort()[labels]
    return ranks
