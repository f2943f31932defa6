"""How hot a cluster is: its size and breadth, times its time, attention and name factors."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from hotvent.analysis.arrays import Floats, distinct, grouped, sum_by
from hotvent.analysis.terms.profile import Profile
from hotvent.analysis.text.lexicon import unknown_idf
from hotvent.config.values import HOUR

# A centroid whose terms rose this many standard deviations is plainly new; more adds nothing.
FULL_RISE = 4
# Likewise a name that fits this well shows that the articles tell one story.
FULL_FITNESS = 0.3
# Size says most, so those two factors count only by this power.
DAMPING = 0.25
# A centroid that rose less than this share of `FULL_RISE` is routine, and size does not help it.
ROUTINE = 0.2
ATTENTION_POWER = 1 / 3
# For the order of terms a new article counts double, and that bonus fades with this half-life.
FRESH_HALF_LIFE = 3 * HOUR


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

    attention = ((1 + mean(table.attention.relative.take(profile.rows))) / 2) ** ATTENTION_POWER
    novelty = _novelty(profile, vectors)
    time = novelty**DAMPING * np.minimum(novelty / ROUTINE, 1)
    heat = _size(profile) * time * attention * _clarity(profile) ** DAMPING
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
    different = np.bincount(
        distinct(cell_voices * width + columns[counted]) // width, None, len(voices)
    )
    worth = np.maximum(sum_by(voice_of_row, original) * different / np.maximum(words, 1), 1)
    return sum_by(voices >> 32, worth, len(profile.sizes))


def _novelty(profile: Profile, vectors: csr_array) -> Floats:
    """Return the burst of each centroid, from 0 to 1. Daily reports and footers have little."""
    squares = np.square(profile.sums(vectors.data.take(profile.cells)))
    rise = np.minimum(profile.table.burst.rise.take(profile.columns) / FULL_RISE, 1)
    count = len(profile.sizes)
    total = np.maximum(sum_by(profile.groups, squares, count), 1e-9)
    return sum_by(profile.groups, squares * rise, count) / total


def _clarity(profile: Profile) -> Floats:
    best = np.zeros(len(profile.sizes))
    np.maximum.at(best, profile.groups, profile.fitness())
    return np.minimum(best / FULL_FITNESS, 1)
