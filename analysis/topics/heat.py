"""How hot a cluster is: its size and breadth, times its time, attention and name factors."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from hotvent.analysis.arrays import Floats, distinct, grouped, sum_by
from hotvent.analysis.terms.profile import Profile
from hotvent.analysis.text.lexicon import unknown_idf
from hotvent.analysis.topics.novelty import time_factor
from hotvent.config.values import HOUR

FULL_FITNESS = 0.4
"""A name that fits this well shows that the articles tell one story."""
ATTENTION_POWER = 1 / 3
"""Counts spread over many orders of magnitude: eight times the participants, twice the heat."""
VOUCHED, VOUCHING_ATTENTION = 0.7, 30
"""Readers can vouch for a story whose words do not. At this many times the typical participants,
its time and name factors count as at least the first."""
FRESH_HALF_LIFE = 3 * HOUR
"""For the order of terms a new article counts double, and that bonus fades this fast."""


class Heat(NamedTuple):
    """One value for each cluster."""

    heat: Floats
    urgency: Floats
    """Heat with a bonus for the last hours."""
    attention: Floats


def heat_of(profile: Profile, vectors: csr_array) -> Heat:
    table = profile.table

    def mean(values: Floats) -> Floats:
        return sum_by(profile.group_of_row, values, len(profile.sizes)) / profile.sizes

    relative = mean(table.attention.relative.take(profile.rows))
    attention = ((1 + relative) / 2) ** ATTENTION_POWER
    vouched = VOUCHED * np.clip((relative - 1) / VOUCHING_ATTENTION, 0, 1)
    merit = np.maximum(time_factor(profile, vectors) * _name_factor(profile), vouched)
    heat = _size(profile) * merit * attention
    freshness = mean(np.exp2((table.times.take(profile.rows) - table.now) / FRESH_HALF_LIFE))
    return Heat(heat, heat * (1 + freshness), attention)


def _size(profile: Profile) -> Floats:
    """Count each source or author by how many articles' worth of different words it wrote.

    So a second source always adds one, even with a copy, and a repeated text adds nothing.
    """
    table, rows = profile.table, profile.rows
    voices, voice_of_row = grouped(profile.group_of_row << 32 | table.voices.take(rows))
    original = ~table.is_copy.take(rows)
    # A word that nobody has used before or since may be a spammer's random padding.
    real = (table.counts.windows.sum(axis=0) > 1) | (table.prior_idf != unknown_idf())
    columns = table.columns.take(profile.cells)
    counted = original.take(profile.row_of_cell) & real.take(columns)
    cell_voices, width = voice_of_row.take(profile.row_of_cell)[counted], len(table.keys)
    words = np.bincount(cell_voices, minlength=len(voices))
    pairs = distinct(cell_voices * width + columns[counted])
    different = np.bincount(pairs // width, minlength=len(voices))
    worth = np.maximum(sum_by(voice_of_row, original) * different / np.maximum(words, 1), 1)
    return sum_by(voices >> 32, worth, len(profile.sizes))


def _name_factor(profile: Profile) -> Floats:
    best = np.zeros(len(profile.sizes))
    np.maximum.at(best, profile.groups, profile.fitness())
    factor: Floats = np.minimum(best / FULL_FITNESS, 1) ** 0.25
    return factor
