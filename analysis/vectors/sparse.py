"""Articles as sparse unit vectors, and the cosines between them."""

from collections.abc import Iterator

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
    sum_by,
    sum_of_each,
)

GRAIN = 1024
_BLOCK_ROWS = 2048
_FEW_HOLDERS = 16
_DENSE_GROUPS = 100  # up to here, making sparse matrices takes longer than a dense product


def unit_rows(
    weights: Floats, columns: Ints, bounds: Ints, width: int, norms: Floats | float = 1
) -> csr_array:
    """Return a matrix whose rows have length one, or `norms`, from each row's weights end to end.

    The values are rounded to 1/1024. Their dot products are then exact in float32, so that
    neither the order of a sum nor the processor can change a result.
    """
    values = normalized(weights, bounds, norms)
    return csr_array((values, columns, bounds), shape=(len(bounds) - 1, width))


def normalized(weights: Floats, bounds: Ints, norms: Floats | float = 1) -> Floats:
    """Return the values of `unit_rows`."""
    lengths = np.sqrt(sum_of_each(weights * weights, bounds))
    scales = (GRAIN * norms / np.maximum(lengths, 1e-9)).astype(np.float32)
    values = (weights * scales.repeat(bounds[1:] - bounds[:-1])).astype(np.float32, copy=False)
    np.rint(values, out=values)
    values /= GRAIN
    return values


def gram_matrix(groups: Ints, columns: Ints, values: Floats, count: int) -> Floats:
    """Return the dot products of the sums of `count` groups of vectors, given cell by cell."""
    shift = count.bit_length()
    pairs, places = grouped(columns.astype(np.int64) << shift | groups)
    bounds = np.append(run_starts(pairs >> shift), len(pairs))
    sums, groups, lengths = sum_by(places, values), pairs & (2**shift - 1), np.diff(bounds)
    if count > _DENSE_GROUPS:
        by_column = csr_array((sums, groups, bounds), shape=(len(lengths), count))
        return np.asarray((by_column.T @ by_column).toarray())
    # Most terms are in one group, and add to the diagonal alone.
    shared, lengths = (lengths > 1).repeat(lengths), lengths[lengths > 1]
    dense = np.zeros((len(lengths), count))
    dense[np.arange(len(lengths)).repeat(lengths), groups[shared]] = sums[shared]
    gram: Floats = dense.T @ dense
    np.fill_diagonal(gram, sum_by(groups, sums * sums, count))
    return gram


def cosines(vectors: csr_array) -> Floats:
    """Return the dense matrix of cosines between unit rows.

    A few words are in many rows and most in one or two, so a general sparse product is slower.
    The former are multiplied as a dense matrix, and the latter pair by pair.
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
