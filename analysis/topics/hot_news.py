"""Zhu's hot-news filter: which articles are worth clustering."""

import numpy as np

from hotvent.analysis.arrays import Floats, Ints, best_of_each, run_lengths, run_starts
from hotvent.analysis.terms.table import Table

RISING = 0.5
UNUSUAL_ATTENTION = 10
# Clustering costs the square of its input. The rest of the day joins the clusters afterwards.
MOST_CLUSTERED = 600
_PER_TERM = 8


def hot_news(table: Table, weights: Floats, nominees: int) -> Ints:
    """Return the rows that share a nominated, rising term with another, or draw unusual attention.

    Each article nominates its top terms by `weights`. Where too many pass, each bursting term keeps
    its newest few, so that a giant story leaves room for small ones.
    """
    cells = best_of_each(weights, table.bounds, nominees)
    rows, columns = table.rows[cells], table.columns[cells]
    votes = np.bincount(columns, minlength=len(table.keys))
    strength = np.where((votes > 1) & (table.burst.rise >= RISING), votes * table.burst.rise, 0)
    best = np.zeros(len(table.entries))
    np.maximum.at(best, rows, strength[columns])
    noticed = table.attention.relative >= UNUSUAL_ATTENTION
    hot = np.flatnonzero((best > 0) | noticed)
    if len(hot) <= MOST_CLUSTERED:
        return hot
    leading = np.full(len(best), -1)
    leads = strength[columns] == best[rows]
    leading[rows[leads]] = columns[leads]
    hot = hot[np.lexsort((-hot, leading[hot], -best[hot]))]
    starts = run_starts(leading[hot])
    place = np.arange(len(hot)) - np.repeat(starts, run_lengths(starts, len(hot)))
    by_terms = hot[np.argsort(place >= _PER_TERM, kind="stable")]
    by_attention = np.argsort(-table.attention.relative, kind="stable")[: MOST_CLUSTERED // 10]
    return np.union1d(by_terms[:MOST_CLUSTERED], by_attention[noticed[by_attention]])
