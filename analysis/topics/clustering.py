"""Lei's BinaryKmeans_HAC: split by bisecting K-means, then merge by average link."""

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.sparse import csr_array

from hotvent.analysis.arrays import Floats, Ints, Mask, owners, run_starts, sum_by

_ITERATIONS = 2
_GRAIN = 1024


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
    used, columns = np.unique(members.indices, return_inverse=True)
    cells = columns * len(sizes) + labels[owners(members.indptr)]
    sums = np.bincount(cells, members.data, len(used) * len(sizes)).reshape(-1, len(sizes))
    links = vectors[:, used] @ sums / np.maximum(sizes, 1)
    return links.argmax(axis=1), links.max(axis=1)


def _bisect(similarity: Floats, cohesion: float) -> Ints:
    """Split every loose cluster in two, all in one step, until none is loose.

    Lei splits the cluster of highest SSE first. With cohesion as the stop, each loose cluster is
    split sooner or later, so the order makes no difference.
    """
    count = len(similarity)
    first, second = np.nonzero(similarity > cohesion / 6)  # weaker pairs hardly move a mean
    first, second = first[first != second], second[first != second]
    values = similarity[first, second].astype(np.float64)
    labels = np.zeros(count, np.int64)
    while True:
        strongest = np.zeros(count)
        starts = run_starts(first)
        strongest[first[starts]] = np.maximum.reduceat(values, starts)
        # A row with no close neighbour in its cluster can only end alone.
        labels = np.where(strongest < cohesion, count + np.arange(count), labels)
        labels = np.unique(labels, return_inverse=True)[1]
        sizes = np.bincount(labels)
        inside = labels[first] == labels[second]
        totals = sum_by(first, values * inside, count)
        loose = np.bincount(labels, totals < cohesion * (sizes[labels] - 1)) > 0
        if not loose.any():
            return labels
        tight = (sizes[labels] > 1) & ~loose[labels]
        inside &= (loose[labels] | tight)[first]
        first, second, values = first[inside], second[inside], values[inside]
        side = _two_means(first, second, values, labels, totals, similarity) & loose[labels]
        labels = np.unique(2 * labels + side, return_inverse=True)[1]
        inside = labels[first] == labels[second]
        first, second, values = first[inside], second[inside], values[inside]


def _two_means(
    first: Ints, second: Ints, values: Floats, labels: Ints, totals: Floats, similarity: Floats
) -> Mask:
    """Give each row a side of its cluster, by K-means seeded at the medoid and far from it."""
    count, rows = len(labels), np.arange(len(labels))
    medoids = _best(labels, totals)
    to_medoid = similarity[rows, medoids[labels]]
    opposites = _best(labels, np.where(rows == medoids[labels], -np.inf, -to_medoid))
    side: Mask = similarity[rows, opposites[labels]] >= to_medoid
    for _ in range(_ITERATIONS):
        side[opposites], side[medoids] = True, False
        to_far = np.bincount(first, values * side[second], count) + side
        costs = []
        for members, dots in ((side, to_far), (~side, totals + 1 - to_far)):
            size = np.maximum(np.bincount(labels, members), 1)
            square = np.bincount(labels, dots * members) / size**2
            costs.append(square[labels] - 2 * dots / size[labels])  # the SSE, less a constant
        side = costs[0] < costs[1]
    side[opposites], side[medoids] = True, False
    return side


def _best(labels: Ints, scores: Floats) -> Ints:
    order = np.lexsort((-scores, labels))
    return order[run_starts(labels[order])]


def _merge(similarity: Floats, leaves: Ints, link: float) -> Ints:
    count, sizes = len(leaves), np.bincount(leaves)
    order, starts = leaves.argsort(kind="stable"), np.cumsum(sizes) - sizes
    sums = np.add.reduceat(similarity[order], starts, dtype=np.float64)
    means = np.add.reduceat(sums.T[order], starts) / sizes / sizes[:, None]
    np.fill_diagonal(means, 2)
    # scipy's HAC starts from single rows, so each row stands in for its whole leaf.
    distances = 2 - means[leaves][:, leaves][~np.tri(count, dtype=np.bool_)]
    merges = linkage(np.maximum(distances, 0), "average")
    pairs = merges[merges[:, 2] <= 2 - link, :2].astype(np.int64)
    parents = np.arange(count + len(pairs))
    parents[pairs] = np.arange(count, count + len(pairs))[:, None]
    while not np.array_equal(roots := parents[parents], parents):
        parents = roots
    _, firsts, labels = np.unique(parents[:count], return_index=True, return_inverse=True)
    ranks: Ints = firsts.argsort().argsort()[labels]
    return ranks
