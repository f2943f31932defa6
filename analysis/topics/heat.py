"""How hot a cluster is: its size and breadth, times its time, attention and name factors."""

from typing import NamedTuple

import numpy as np

from hotvent.analysis.arrays import Floats, sum_by
from hotvent.analysis.terms.profile import Profile
from hotvent.analysis.topics.breadth import breadth_of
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


def heat_of(profile: Profile) -> Heat:
    table = profile.table

    def mean(values: Floats) -> Floats:
        return sum_by(profile.group_of_row, values, len(profile.sizes)) / profile.sizes

    relative = mean(table.attention.relative.take(profile.rows))
    attention = ((1 + relative) / 2) ** ATTENTION_POWER
    vouched = VOUCHED * np.minimum((relative - 1) / VOUCHING_ATTENTION, 1)
    merit = np.maximum(time_factor(profile) * _name_factor(profile), vouched)
    heat = breadth_of(profile) * merit * attention
    freshness = mean(np.exp2((table.times.take(profile.rows) - table.now) / FRESH_HALF_LIFE))
    return Heat(heat, heat * (1 + freshness), attention)


def _name_factor(profile: Profile) -> Floats:
    best = np.zeros(len(profile.sizes))
    np.maximum.at(best, profile.groups, profile.fitness)
    factor: Floats = np.minimum(best / FULL_FITNESS, 1) ** 0.25
    return factor
