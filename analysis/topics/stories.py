"""The day's events, by the default method: filter, cluster, then rank by heat."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from hotvent.analysis.arrays import Ints, bounds_of
from hotvent.analysis.terms.table import Table
from hotvent.analysis.topics.clustering import bisecting_hac, cosines, nearest_cluster, unit_rows
from hotvent.analysis.topics.heat import heat_of
from hotvent.analysis.topics.hot_news import hot_news

COHESION, LINK = 0.3, 0.18


class Story(NamedTuple):
    """A cluster of the day's articles."""

    rows: Ints
    heat: float
    """Over the whole day."""
    urgency: float
    """The same, with older articles faded."""
    attention: float


def vectors_of(table: Table) -> csr_array:
    """Weigh each cell by TF × IDF × √(time factor)."""
    weights = table.weights * (table.idf * np.sqrt(1 + table.burst.rise)).take(table.columns)
    return unit_rows(weights, table.columns, table.bounds, len(table.keys))


def find_stories(table: Table, vectors: csr_array) -> list[Story]:
    """Return the hot stories, hottest first."""
    hot = hot_news(table, vectors.data)
    if not len(hot):
        return []
    clustered = vectors[hot]
    labels = bisecting_hac(cosines(clustered), COHESION, LINK)
    nearest, links = nearest_cluster(vectors, clustered, labels)
    everyone = np.where(links >= LINK, nearest, -1)
    everyone[hot] = labels
    rows = np.flatnonzero(everyone >= 0)
    rows = rows[everyone[rows].argsort(kind="stable")]
    bounds = bounds_of(np.bincount(everyone[rows]))
    heat, urgency, attention = heat_of(table, vectors, rows, bounds)
    return [
        Story(
            rows[bounds[i] : bounds[i + 1]], float(heat[i]), float(urgency[i]), float(attention[i])
        )
        for i in np.argsort(-heat, kind="stable")[: np.count_nonzero(heat)].tolist()
    ]
