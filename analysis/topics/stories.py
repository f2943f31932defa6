"""The day's events, by the default method: filter, cluster, then rank by heat."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from hotvent.analysis.arrays import Ints, renumbered, sum_of_each
from hotvent.analysis.terms.profile import Group, Profile
from hotvent.analysis.terms.table import Table
from hotvent.analysis.topics.heat import heat_of
from hotvent.analysis.topics.hot_news import UNUSUAL_ATTENTION, hot_news
from hotvent.analysis.topics.sides import join_dialects, join_sides
from hotvent.analysis.vectors.clustering import bisecting_hac
from hotvent.analysis.vectors.sparse import cosines, nearest_cluster, unit_rows
from hotvent.config.detection import RankingSettings

BURST_POWER = 0.25
# A text of fewer words than this gets a vector shorter than one, by this power of its share.
FULL_WORDS, SHORTNESS_POWER = 30, 0.2


class Story(NamedTuple):
    """A cluster of the day's articles."""

    group: Group
    heat: float
    urgency: float
    attention: float


def vectors_of(table: Table) -> csr_array:
    """Weigh each cell by TF × IDF × a root of the time factor."""
    idf = table.idf * (1 + table.burst.rise) ** BURST_POWER
    weights = table.weights * idf.take(table.columns)
    # One word shared by chance gives two titles a high cosine, so short texts get short vectors.
    words = sum_of_each(weights > 0, table.bounds)
    norms = np.minimum(words / FULL_WORDS, 1) ** SHORTNESS_POWER
    return unit_rows(weights, table.columns, table.bounds, len(table.keys), norms)


def find_stories(table: Table, settings: RankingSettings) -> list[Story]:
    """Return the hottest stories, and those of the most urgent that are not among them."""
    vectors = vectors_of(table)
    if not len(hot := hot_news(table, vectors.data, settings.nominees)):
        return []
    labels = join_sides(table, _cluster(table, vectors, hot, settings))
    rows = np.flatnonzero(labels >= 0)
    noticed = table.attention.relative[rows] >= UNUSUAL_ATTENTION
    rows = rows[noticed | (np.bincount(labels[rows])[labels[rows]] > 1)]
    if not len(rows):
        return []
    profile = Profile(table, vectors, rows, renumbered(labels[rows]))
    heat = heat_of(profile)
    order = (-heat.heat).argsort(kind="stable")
    order = order[heat.heat[order] >= settings.least_heat]
    urgent = (-heat.urgency[order]).argsort(kind="stable")[: settings.top]
    listed = order[sorted({*range(len(urgent)), *urgent.tolist()})]
    return [
        Story(Group(profile, index), *figures)
        for index, *figures in zip(listed, *(part[listed].tolist() for part in heat), strict=True)
    ]


def _cluster(table: Table, vectors: csr_array, hot: Ints, settings: RankingSettings) -> Ints:
    """Cluster the hot news, and let other articles join. Those that stay out get the label -1."""
    everyone = len(hot) == len(table.entries)
    clustered = vectors if everyone else vectors[hot]
    similarity = cosines(clustered)
    hot_labels = bisecting_hac(similarity, settings.cohesion, settings.link)
    hot_labels = join_dialects(similarity, hot_labels, table.voices[hot])
    if everyone:
        return hot_labels
    nearest, links = nearest_cluster(vectors, clustered, hot_labels)
    labels = np.where(links >= settings.link, nearest, -1)
    labels[hot] = hot_labels
    return labels
