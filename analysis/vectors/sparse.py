"""Articles as sparse unit vectors, and the cosines between them."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from hotvent.analysis.arrays import Floats, Ints, grouped, owners, ranked, sum_by

GRAIN = 1024
_BLOCK_ROWS = 2048
_DENSE_CELLS = 60_000  # up to here, making sparse matrices takes longer than a dense product


def unit_rows(
    weights: Floats, columns: Ints, bounds: Ints, width: int, norms: Floats | float = 1
) -> csr_array:
    """Return a matrix whose rows have length one, or `norms`, from each row's weights end to end.

    The values are rounded to 1/1024. Their dot products are then exact in float32, so that
    neither the order of a sum nor the processor can change a result.
    """
    values = normalized(weights, np.diff(bounds), norms)
    return csr_array((values, columns, bounds), shape=(len(bounds) - 1, width))


def normalized(weights: Floats, sizes: Ints, norms: Floats | float = 1) -> Floats:
    """Return the values of `unit_rows`, given how many each row has."""
    rows = np.arange(len(sizes)).repeat(sizes)
    scales = GRAIN * norms / np.sqrt(sum_by(rows, weights * weights, len(sizes)) + 1e-18)
    values: Floats = np.rint(weights * scales.take(rows), dtype=np.float32) / GRAIN
    return values


def gram_matrix(groups: Ints, columns: Ints, values: Floats, count: int) -> Floats:
    """Return the dot products of the sums of `count` groups of vectors, given cell by cell."""
    if count * len(columns) > _DENSE_CELLS:
        words, places = grouped(columns)
        sums = csr_array((values.astype(float), (groups, places)), shape=(count, len(words)))
        return np.asarray((sums @ sums.T).toarray())
    places, width = ranked(columns)[1], len(columns)
    dense = sum_by(groups * width + places, values, count * width).reshape(count, width)
    gram: Floats = dense @ dense.T
    return gram


def cosines(vectors: csr_array) -> Floats:
    """Return the dense matrix of cosines between unit rows."""
    return gram_matrix(owners(vectors.indptr), vectors.indices, vectors.data, vectors.shape[0])


def nearest_cluster(vectors: csr_array, members: csr_array, labels: Ints) -> tuple[Ints, Floats]:
    """Return, for each vector, the cluster of `members` with the highest mean cosine, and that."""
    words, places = grouped(members.indices)
    sizes, cells = np.bincount(labels), np.array([places, labels[owners(members.indptr)]], np.int32)
    centroids = csr_array((members.data, tuple(cells)), shape=(len(words), len(sizes)))
    # As fine a grain as still keeps the dot products exact.
    means = np.rint(centroids.data * (8 * GRAIN) / sizes[centroids.indices]) / (8 * GRAIN)
    centroids.data = means.astype(np.float32)
    nearest, links = [], []
    for block in _blocks(vectors, words):
        products = (block @ centroids).toarray()
        nearest.append(products.argmax(axis=1))
        links.append(products[np.arange(len(products)), nearest[-1]])
    return np.concatenate(nearest), np.concatenate(links)


def _blocks(vectors: csr_array, columns: Ints) -> Iterator[csr_array]:
    """Yield the rows a block at a time, with only some columns."""
    place_of = np.full(vectors.shape[1], -1, np.int32)
    place_of[columns] = np.arange(len(columns))
    for start in range(0, vectors.shape[0], _BLOCK_ROWS):
        bounds = vectors.indptr[start : start + _BLOCK_ROWS + 1]
        cells = slice(bounds[0], bounds[-1])
        places = place_of.take(vectors.indices[cells])
        kept = (places >= 0).nonzero()[0]
        bounds = kept.searchsorted(bounds - bounds[0]).astype(np.int32)
        values = vectors.data[cells].take(kept)
        yield csr_array((values, places.take(kept), bounds), shape=(len(bounds) - 1, len(columns)))
