"""How hot a cluster is: its size and breadth, times its time, attention and name factors."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from hotvent.analysis.arrays import Floats, distinct, grouped, sum_by
from hotvent.analysis.terms.profile import Profile
from hotvent.analysis.text.lexicon import unknown_idf
from hotvent.analysis.topics.hot_news import UNUSUAL_ATTENTION
from hotvent.config.values import HOUR

# A centroid whose terms rose this many standard deviations is plainly new; more adds nothing.
# A large cluster needs the root of its size, as a doubling of its subject would give.
FULL_RISE = 4
# Likewise a name that fits this well shows that the articles tell one story.
FULL_FITNESS = 0.3
# Size says most, so those two factors count only by this power.
DAMPING = 0.25
# A centroid that rose less than this share of `FULL_RISE` is routine, and size does not help it.
ROUTINE = 0.15
# A few articles rise further by chance, so for them it is this over the root of their number.
SMALL_ROUTINE = 0.55
# Shared terms this unlikely, as a log-likelihood ratio, did not come together by chance.
BEYOND_CHANCE = 4
# A cluster with less than one in this many of a term's extra articles did not cause its rise.
BORROWED = 5
# No term is expected in fewer articles a day than this, however short or quiet the history.
_LEAST_EXPECTED = 0.15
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

    relative = mean(table.attention.relative.take(profile.rows))
    attention = ((1 + relative) / 2) ** ATTENTION_POWER
    novelty = _novelty(profile, vectors)
    routine = np.maximum(ROUTINE, SMALL_ROUTINE / np.sqrt(np.maximum(profile.sizes, 3)))
    time = novelty**DAMPING * np.minimum(novelty / routine, 1) ** 2
    # Readers vouch for an article that stands alone; otherwise the articles must for each other.
    certainty = np.where(relative >= UNUSUAL_ATTENTION, 1, _certainty(profile))
    heat = _size(profile) * time * attention * certainty * _clarity(profile) ** DAMPING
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
    full = np.maximum(FULL_RISE, np.sqrt(profile.sizes)).take(profile.groups)
    expected, spread, rise = (part.take(profile.columns) for part in profile.table.burst)
    # A term that mostly rose elsewhere, in a giant story say, lends a cluster nothing.
    own = np.maximum(profile.holders - expected, 0) / spread
    rise = np.minimum(np.where(BORROWED * profile.holders < rise * spread, own, rise) / full, 1)
    count = len(profile.sizes)
    total = np.maximum(sum_by(profile.groups, squares, count), 1e-9)
    return sum_by(profile.groups, squares * rise, count) / total


def _certainty(profile: Profile) -> Floats:
    """Return how far each cluster is from a chance meeting of everyday words, from 0 to 1."""
    expected = profile.table.burst.expected.take(profile.columns) + _LEAST_EXPECTED
    seen = np.maximum(profile.holders, expected)
    ratios = (seen * np.log(seen / expected) - seen + expected) * (seen > 1)  # Poisson
    total = sum_by(profile.groups, ratios, len(profile.sizes))
    return np.square(np.minimum(total / BEYOND_CHANCE, 1))


def _clarity(profile: Profile) -> Floats:
    best = np.zeros(len(profile.sizes))
    np.maximum.at(best, profile.groups, profile.fitness())
    return np.minimum(best / FULL_FITNESS, 1)
