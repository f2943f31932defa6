"""Articles as sparse unit vectors, and the cosines between them."""

import numpy as np
from scipy.sparse import csr_array

from hotvent.analysis.arrays import (
    Floats,
    Ints,
    grouped,
    owners,
    run_starts,
    sorted_with_places,
    spans,
    sum_of_each,
)

GRAIN = 1024
_BLOCK_ROWS = 2048
_FEW_HOLDERS = 16


def unit_rows(
    weights: Floats, columns: Ints, bounds: Ints, width: int, norms: Floats | float = 1
) -> csr_array:
    """Return a matrix whose rows have length one, or `norms`, from each row's weights end to end.

    The values are rounded to 1/1024. Their dot products are then exact in float32, so that
    neither the order of a sum nor the processor can change a result.
    """
    lengths = np.sqrt(sum_of_each(weights * weights, bounds))
    scales = (GRAIN * norms / np.maximum(lengths, 1e-9)).astype(np.float32)
    values = (weights * scales.repeat(bounds[1:] - bounds[:-1])).astype(np.float32, copy=False)
    np.rint(values, out=values)
    values /= GRAIN
    return csr_array((values, columns, bounds), shape=(len(bounds) - 1, width))


def cosines(vectors: csr_array) -> Floats:
    """Return the dense matrix of cosines between unit rows.

    A few words are in many rows and most in one or two, so a general sparse product is twice as
    slow. The former are multiplied as a dense matrix, and the latter pair by pair.
    """
    count, columns, rows = vectors.shape[0], vectors.indices, owners(vectors.indptr)
    holders = np.bincount(columns).take(columns)
    common = (holders > _FEW_HOLDERS).nonzero()[0]
    words, places = grouped(columns.take(common))
    dense = np.zeros((count, len(words)), np.float32)
    dense[rows.take(common), places] = vectors.data.take(common)
    similarity: Floats = dense @ dense.T.copy()

    rare = ((holders > 1) & (holders <= _FEW_HOLDERS)).nonzero()[0]
    words, order = sorted_with_places(columns.take(rare))
    rare, starts = rare.take(order), run_starts(words)
    rows, values, holders = rows.take(rare), vectors.data.take(rare), holders.take(rare)
    partners = spans(starts.repeat(holders.take(starts)), holders)
    places = (rows * count).repeat(holders) + rows.take(partners)
    np.add.at(similarity.ravel(), places, values.repeat(holders) * values.take(partners))
    np.fill_diagonal(similarity, sum_of_each(np.square(vectors.data), vectors.indptr))
    return similarity


def nearest_cluster(vectors: csr_array, members: csr_array, labels: Ints) -> tuple[Ints, Floats]:
    """Return, for each vector, the cluster of `members` with the highest mean cosine, and that."""
    sizes = np.bincount(labels)
    cells = members.indices, labels[owners(members.indptr)]
    centroids = csr_array((members.data, cells), shape=(members.shape[1], len(sizes)))
    # As fine a grain as still keeps the dot products exact.
    means = np.rint(centroids.data * (8 * GRAIN) / sizes[centroids.indices]) / (8 * GRAIN)
    centroids.data = means.astype(np.float32)
    nearest, links = np.zeros(vectors.shape[0], np.int64), np.zeros(vectors.shape[0])
    for start in range(0, len(links), _BLOCK_ROWS):
        rows = slice(start, start + _BLOCK_ROWS)
        block = ((vectors[rows] if len(links) > _BLOCK_ROWS else vectors) @ centroids).toarray()
        nearest[rows] = block.argmax(axis=1)
        links[rows] = block[np.arange(len(block)), nearest[rows]]
    return nearest, links
