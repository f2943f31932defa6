"""Lei's BinaryKmeans_HAC: split by bisecting K-means, then merge by average link."""

from typing import NamedTuple

import numpy as np

from hotvent.analysis.arrays import Floats, Ints, Mask, renumbered, sum_by
from hotvent.analysis.vectors.sparse import GRAIN

_ITERATIONS = 2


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
    leaves = bisect(similarity, cohesion)
    gram = block_sums(np.rint(similarity * GRAIN**2, dtype=float) / GRAIN**2, leaves)
    labels = agglomerate(gram, np.bincount(leaves), link)[leaves]
    return renumbered(_lowest(labels, np.arange(len(labels))))


def block_sums(similarity: Floats, labels: Ints) -> Floats:
    """Return the sum of the cosines between each two clusters.

    Cosines must be multiples of 1 / `GRAIN`², which makes the sums exact, and so symmetric.
    """
    count = max(labels.tolist()) + 1
    blocks = (labels * count)[:, None] + labels
    return sum_by(blocks.ravel(), similarity.ravel(), count * count).reshape(count, count)


def _connected_components(close: Mask) -> Ints:
    """Label the connected components of a symmetric matrix."""
    (first, second), labels = _where(close), np.arange(len(close))
    while True:
        lowest = labels.copy()
        np.minimum.at(lowest, first, labels.take(second))
        if not np.count_nonzero(lowest != labels):
            return renumbered(labels)
        labels = lowest.take(lowest)


def _where(marked: Mask) -> tuple[Ints, Ints]:
    """Return what `nonzero` does for a matrix, several times as fast."""
    places = marked.ravel().nonzero()[0]
    rows = places // len(marked)
    return rows, places - rows * len(marked)


class _Pairs(NamedTuple):
    """Pairs of rows, each in both orders, with their cosines."""

    first: Ints
    second: Ints
    cosines: Floats

    def where(self, kept: Mask) -> "_Pairs":
        places = kept.nonzero()[0]
        return _Pairs(self.first.take(places), self.second.take(places), self.cosines.take(places))


def bisect(similarity: Floats, cohesion: float) -> Ints:
    """Split every loose cluster in two, all in one step, until none is loose.

    Lei splits the cluster of highest SSE first. With cohesion as the stop, each loose cluster is
    split sooner or later, so the order makes no difference. Rows that no chain of close pairs
    connects would be parted in the end, so they start apart.
    """
    labels = _connected_components(close := similarity >= cohesion)
    if np.count_nonzero((together := labels == labels[:, None]) > close) == 0:
        return labels
    first, second = _where(together)
    pairs = _Pairs(first, second, similarity[first, second].astype(float)).where(first != second)
    while True:
        totals = sum_by(pairs.first, pairs.cosines, len(labels))
        others = np.bincount(pairs.first, minlength=len(labels))
        loose = np.bincount(labels, totals < cohesion * others).take(labels) > 0
        if not np.count_nonzero(loose):
            return labels
        pairs = pairs.where(loose.take(pairs.first))
        labels = renumbered(2 * labels + _two_means(pairs, labels, loose, totals, similarity))
        pairs = pairs.where(labels.take(pairs.first) == labels.take(pairs.second))


def _two_means(
    pairs: _Pairs, labels: Ints, loose: Mask, totals: Floats, similarity: Floats
) -> Mask:
    """Halve each loose cluster, by K-means seeded at its medoid and far from it."""
    rows, own = np.arange(len(labels)), similarity.diagonal()
    medoids = _lowest(labels, -totals)
    to_medoid = similarity[rows, medoids]
    opposites = _lowest(labels, np.where(rows == medoids, np.inf, to_medoid))
    free = loose & (rows != medoids) & (rows != opposites)
    far: Mask = np.where(free, similarity[rows, opposites] >= to_medoid, loose & (rows != medoids))
    for _ in range(_ITERATIONS):
        halves = 2 * labels + far
        other_halves = halves ^ 1
        apart = far.take(pairs.first) != far.take(pairs.second)
        to_other = sum_by(pairs.first, pairs.cosines * apart, len(rows))
        to_own = totals + own - to_other
        sizes = np.maximum(np.bincount(halves, minlength=2 * len(rows)), 1.0)
        norms = sum_by(halves, to_own, len(sizes)) / (2 * sizes * sizes)
        # Half the squared distance to a half's mean, less a constant.
        here = norms[halves] - to_own / sizes[halves]
        moves = free & (norms[other_halves] - to_other / sizes[other_halves] < here)
        if not np.count_nonzero(moves):
            break
        far ^= moves
    return far


def _lowest(labels: Ints, scores: Floats | Ints) -> Ints:
    """Return, for each row, the first row of its cluster that has the lowest score."""
    order = scores.argsort(kind="stable")[::-1]
    lowest = np.empty(len(labels), np.intp)
    lowest[labels[order]] = order  # the last one stays
    return lowest[labels]


def agglomerate(gram: Floats, sizes: Floats | Ints, link: float, power: float = 0) -> Ints:
    """Merge clusters by HAC while their link is at least `link`, and label them from 0.

    `gram` holds the dot products of the clusters' sums S, and is overwritten. The link of two is

        Sa · Sb / (Na Nb), where N = size^(1 − power) × |S|^power

    which is average link at a `power` of 0, and the cosine of the centroids at 1. Each round merges
    all mutual nearest neighbours. For average link that equals merging the closest pair each time.

    >>> agglomerate(np.array([[1, 0.9, 0], [0.9, 1, 0], [0, 0, 1]]), np.ones(3), 0.5).tolist()
    [0, 0, 1]
    """
    parents, unfinished, sizes = np.arange(len(sizes)), np.arange(len(sizes)), sizes.astype(float)
    while len(unfinished) > 1:
        norms = sizes ** (1 - power) * (gram.diagonal() + 1e-9) ** (power / 2) if power else sizes
        links = gram / (norms * norms[:, None])
        links.ravel()[:: len(sizes) + 1] = -np.inf
        if not np.count_nonzero(links >= link):
            break
        nearest, places = links.argmax(axis=1), np.arange(len(sizes))
        best = links[places, nearest]
        taken = ((best >= link) & (nearest[nearest] == places) & (nearest < places)).nonzero()[0]
        into = nearest[taken]
        parents[unfinished[taken]] = unfinished[into]
        # A merge can bring a centroid nearer to a third cluster, but not an average link.
        best[taken] = -np.inf
        if len(kept := (best >= link * (1 - power / 2)).nonzero()[0]) < 2:
            break
        sizes[into] += sizes[taken]
        gram[into] += gram[taken]
        gram[:, into] += gram[:, taken]
        unfinished, sizes, gram = unfinished[kept], sizes[kept], gram.take(kept, 0).take(kept, 1)
    while np.count_nonzero((roots := parents[parents]) != parents):
        parents = roots
    return renumbered(parents)
