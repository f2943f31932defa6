"""`method=paper`: Zhu's §III-C and D. Hot terms come first, and K-means groups their articles."""

import numpy as np
from scipy.sparse import csr_array

from hotvent.analysis.arrays import Floats, Ints, best_of_each, bounds_of, distinct, owners, sum_by
from hotvent.analysis.snapshots import Topic
from hotvent.analysis.terms import paper
from hotvent.analysis.terms.passage import Passage
from hotvent.analysis.terms.profile import Group, Profile
from hotvent.analysis.terms.standing import Name, Placing
from hotvent.analysis.terms.table import Table
from hotvent.analysis.text.keys import length_of
from hotvent.analysis.topics.board import Board
from hotvent.analysis.topics.stories import Story
from hotvent.analysis.vectors.sparse import unit_rows
from hotvent.config.detection import RankingSettings

_ITERATIONS = 20


def rank(
    table: Table, board: Board, settings: RankingSettings
) -> tuple[list[Placing], list[Topic]]:
    """Return the top k candidates by Adjust_IDF, and the clusters of their articles by size."""
    time, attention, idf = _factors(table, settings.beta)
    adjustment = paper.adjust_idf(time, attention, settings.alpha)
    # Dividing by the article's length, as TF does, would change neither its top p nor its cosines.
    weights = table.weights * np.maximum(adjustment * idf, 0).take(table.columns)
    weights *= length_of(table.keys).take(table.columns) > 1
    nominated = best_of_each(weights, table.bounds, settings.nominees)
    candidates = distinct(table.columns[nominated[weights[nominated] > 0]])
    totals = sum_by(table.columns, weights, len(table.keys))  # these settle ties
    hot = candidates[np.lexsort((-totals[candidates], -adjustment[candidates]))][: settings.top]

    holders = [table.rows[table.columns == column] for column in hot]
    vectors = unit_rows(weights, table.columns, table.bounds, len(table.keys))
    clusters = _k_means(vectors, holders)
    tracks = board.post(table.now, _stories(table, vectors, clusters) if clusters else [])
    placings = []
    for column, rows in zip(hot, holders, strict=True):
        home = np.argmax([np.isin(rows, cluster).sum() for cluster in clusters])
        factors = float(adjustment[column]), float(attention[column])
        name = _name(table, int(table.keys[column]), rows)
        placings.append(Placing(name, *factors, tracks[home].id, float(time[column])))
    return placings, [track.topic for track in tracks if track.topic]


def _factors(table: Table, beta: float) -> tuple[Floats, Floats, Floats]:
    """Return Adjust_Time, Adjust_Attention and IDF. A window with no articles has no IDF."""
    windows, sizes = table.counts.windows, table.counts.window_sizes
    time = paper.adjust_time(paper.idf(windows[sizes > 0], sizes[sizes > 0, None]), beta)
    participants = sum_by(table.columns, table.attention.totals[table.rows], len(table.keys))
    attention = paper.adjust_attention(participants / table.counts.day, beta)
    return time, attention, paper.idf(windows.sum(axis=0), int(sizes.sum()))


def _k_means(vectors: csr_array, holders: list[Ints]) -> list[Ints]:
    """Run Lloyd's algorithm on the hot news, from one centre for each hot term; largest first."""
    if not holders:
        return []
    rows = distinct(np.concatenate(holders))
    points, clusters = vectors[rows], holders
    for _ in range(_ITERATIONS):
        centres = np.array([vectors[cluster].mean(axis=0) for cluster in clusters])
        labels = (np.square(centres).sum(axis=1) - 2 * (points @ centres.T)).argmin(axis=1)
        before, clusters = clusters, [rows[labels == label] for label in distinct(labels)]
        if len(before) == len(clusters) and all(map(np.array_equal, before, clusters)):
            break
    return sorted(clusters, key=len, reverse=True)


def _stories(table: Table, vectors: csr_array, clusters: list[Ints]) -> list[Story]:
    sizes = list(map(len, clusters))
    profile = Profile(table, vectors, np.concatenate(clusters), owners(bounds_of(sizes)))
    return [Story(Group(profile, index), float(size), 0, 0) for index, size in enumerate(sizes)]


def _name(table: Table, key: int, rows: Ints) -> Name:
    passage = Passage([table.entries[row].row for row in rows[:5].tolist()])
    return Name(passage.usual_spelling(passage.find(passage.word(key))), key)
