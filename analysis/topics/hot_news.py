"""Zhu's hot-news filter: which articles are worth clustering."""

import numpy as np

from hotvent.analysis.arrays import Floats, Ints, best_of_each, run_lengths, run_starts
from hotvent.analysis.terms.table import Table

RISING = 0.75
"""In standard deviations. It is low because a running story rises little."""
UNUSUAL_ATTENTION = 10
"""Times the participants of the day's typical article."""
MOST_CLUSTERED = UNFILTERED = 600
"""Clustering costs the square of its input. The rest of the day joins the clusters afterwards."""
_PER_TERM = 6


def hot_news(table: Table, weights: Floats, nominees: int) -> Ints:
    """Return the rows that share a nominated, rising term with another, or draw unusual attention.

    Each article nominates its top terms by `weights`. A small day is clustered whole, as the
    filter costs running stories some of their articles.
    """
    if len(table.entries) <= UNFILTERED:
        return np.arange(len(table.entries))
    cells = best_of_each(weights, table.bounds, nominees)
    rows, columns = table.rows.take(cells), table.columns.take(cells)
    votes = np.bincount(columns, minlength=len(table.keys))
    shared = ((votes > 1) & (table.burst.rise >= RISING)).take(columns)
    rows, columns = rows[shared], columns[shared]
    hot, relative = rows[run_starts(rows)], table.attention.relative
    if len(hot) > MOST_CLUSTERED:
        hot = _representatives(table, rows, columns, votes * table.burst.rise)
    noticed = np.flatnonzero(relative >= UNUSUAL_ATTENTION)
    noticed = noticed[np.argsort(-relative[noticed], kind="stable")[: MOST_CLUSTERED // 6]]
    return np.union1d(hot, noticed)


def _representatives(table: Table, rows: Ints, columns: Ints, strength: Floats) -> Ints:
    """Keep the newest few articles of each bursting term, so that small stories keep a place.

    A giant story lifts hundreds of words. So each article first backs only its strongest nominee,
    and a term is then judged by those articles alone.
    """
    starts = run_starts(rows)
    bounds = np.append(starts, len(rows))
    backers = np.bincount(columns[best_of_each(strength[columns], bounds, 1)], None, len(strength))
    excess = (backers - table.burst.expected) / table.burst.spread
    strength = np.exp(np.arcsinh(excess))  # in the same order, and above zero
    leading = columns[best_of_each(strength[columns], bounds, 1)]
    order = np.lexsort((-starts, leading, -strength[leading]))
    firsts = run_starts(leading[order])
    place = np.arange(len(order)) - firsts.repeat(run_lengths(firsts, len(order)))
    return rows[starts[order[np.argsort(place >= _PER_TERM, kind="stable")[:MOST_CLUSTERED]]]]
