"""Puts the sides of one big story back together."""

import numpy as np

from hotvent.analysis.arrays import Ints, grouped, run_starts
from hotvent.analysis.terms.table import Table

# A cluster's subject is a term in this share of its headlines that rose this far.
SUBJECT_SHARE, SUBJECT_RISE = 0.6, 3


def join_sides(table: Table, labels: Ints) -> Ints:
    """Merge the clusters that have the same subject. The label -1 stays.

    An earthquake's rescue, damage and donations share few words, but one name heads them all.
    """
    cells = np.flatnonzero(table.in_headline & (table.weights > 0))
    clusters, columns = labels.take(table.rows.take(cells)), table.columns.take(cells)
    rising = (clusters >= 0) & (table.burst.rise.take(columns) >= SUBJECT_RISE)
    pairs, places = grouped(clusters[rising] * len(table.keys) + columns[rising])
    clusters, columns = np.divmod(pairs, max(len(table.keys), 1))
    sizes = np.bincount(labels[labels >= 0])
    shares = np.bincount(places, minlength=len(pairs)) / sizes[clusters]
    order = np.lexsort((-shares * table.burst.rise[columns], clusters))
    order = order[shares[order] >= SUBJECT_SHARE]
    best = order[run_starts(clusters[order])]
    subjects = np.arange(len(sizes))
    subjects[clusters[best]] = len(sizes) + columns[best]
    return np.append(grouped(subjects)[1], -1)[labels]
