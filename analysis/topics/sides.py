"""Puts the sides of one big story back together."""

import numpy as np

from hotvent.analysis.arrays import Floats, Ints, grouped, renumbered, run_starts, sum_by
from hotvent.analysis.terms.table import Table
from hotvent.analysis.vectors.clustering import block_sums, islands

# A cluster's subject is a term in this share of its headlines that rose this far.
SUBJECT_SHARE, SUBJECT_RISE = 0.6, 3
# Smaller clusters have too noisy a centroid to be merged by it.
DIALECT_SIZE, DIALECT_COSINE = 5, 0.24
# The cosine between two clusters' articles per source, above which they have the same sources.
SAME_SOURCES = 0.6


def join_dialects(similarity: Floats, labels: Ints, voices: Ints) -> Ints:
    """Merge sizeable clusters whose centroids are close and whose sources differ.

    Outlets may word one story differently throughout, down to its names (川普, 特朗普). A centroid
    averages out what is particular to each article, and so still sees the likeness.
    """
    sizes = np.bincount(labels)
    if len(sizeable := (sizes >= DIALECT_SIZE).nonzero()[0]) < 2:
        return labels
    rows = (sizes[labels] >= DIALECT_SIZE).nonzero()[0]
    similarity, clusters = similarity.take(rows, 0).take(rows, 1), renumbered(labels[rows])
    # Centroids of short texts meet by chance too, so they keep their vectors' discount.
    lengths = np.sqrt(sum_by(clusters, similarity.diagonal()) / sizes[sizeable])
    close = _cosines(block_sums(similarity, clusters)) * lengths * lengths[:, None]
    np.fill_diagonal(close, 0)
    if close.max() < DIALECT_COSINE:
        return labels
    apart = (
        _cosines(block_sums((voices[rows] == voices[rows, None]) * 1.0, clusters)) < SAME_SOURCES
    )
    joined = islands((close >= DIALECT_COSINE) & apart)
    merged = np.arange(len(sizes))
    merged[sizeable] = sizeable[(joined == joined[:, None]).argmax(axis=1)]
    return renumbered(merged[labels])


def _cosines(sums: Floats) -> Floats:
    lengths = np.sqrt(np.maximum(sums.diagonal(), 1e-9))
    return sums / lengths / lengths[:, None]


def join_sides(table: Table, labels: Ints) -> Ints:
    """Merge the clusters that have the same subject. The label -1 stays.

    An earthquake's rescue, damage and donations share few words, but one name heads them all.
    """
    cells = table.in_headline.nonzero()[0]
    cells = cells[(table.burst.rise >= SUBJECT_RISE).take(table.columns.take(cells))]
    clusters, columns = labels.take(table.rows.take(cells)), table.columns.take(cells)
    counted = (clusters >= 0) & (table.weights.take(cells) > 0)
    pairs, places = grouped((clusters * len(table.keys) + columns)[counted])
    clusters, columns = np.divmod(pairs, max(len(table.keys), 1))
    sizes = np.bincount(labels[labels >= 0])
    shares = np.bincount(places, minlength=len(pairs)) / sizes[clusters]
    order = np.lexsort((-shares * table.burst.rise[columns], clusters))
    order = order[shares[order] >= SUBJECT_SHARE]
    best = order[run_starts(clusters[order])]
    subjects = np.arange(len(sizes))
    subjects[clusters[best]] = len(sizes) + columns[best]
    return np.concatenate([grouped(subjects)[1], [-1]])[labels]
