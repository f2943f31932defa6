"""The time factor of a cluster: is it news, routine, or a chance meeting of everyday words?"""

import numpy as np

from hotvent.analysis.arrays import Floats, sum_by
from hotvent.analysis.terms.profile import Profile

FULL_RISE = 4
"""Terms that rose this many standard deviations are plainly new. A large cluster needs the root
of its size, as a doubling of its subject would give."""
BORROWED = 5
"""A cluster with under one in this many of a term's extra articles did not cause its rise."""
ROUTINE, SMALL_ROUTINE = 0.15, 0.55
"""Below the first novelty a cluster is routine. A few articles rise further by chance, so for them
it is the second over the root of their number."""
BEYOND_CHANCE = 4
"""Shared terms this unlikely, as a log-likelihood ratio, did not come together by chance."""
_LEAST_EXPECTED = 0.15
"""No term is expected in fewer articles a day, however short or quiet the history."""


def time_factor(profile: Profile) -> Floats:
    """Return a factor from 0 to 1. It is gentle on a running story, and steep on routine."""
    novelty = _novelty(profile)
    routine = np.maximum(ROUTINE, SMALL_ROUTINE / np.sqrt(np.maximum(profile.sizes, 3)))
    doubt = np.minimum(novelty / routine, 1) * np.minimum(_surprise(profile) / BEYOND_CHANCE, 1)
    factor: Floats = novelty**0.25 * doubt**2
    return factor


def _novelty(profile: Profile) -> Floats:
    """Return the burst of each centroid, from 0 to 1. Daily reports and footers have little."""
    expected, spread, rise = (part.take(profile.columns) for part in profile.table.lasting_burst)
    own_rise = np.maximum(profile.holders - expected, 0) / spread
    rise = np.where(BORROWED * profile.holders < rise * spread, own_rise, rise)
    full = np.maximum(FULL_RISE, np.sqrt(profile.sizes)).take(profile.groups)
    squares = np.square(profile.centroids)
    risen = sum_by(profile.groups, squares * np.minimum(rise / full, 1), len(profile.sizes))
    return risen / np.maximum(sum_by(profile.groups, squares, len(profile.sizes)), 1e-9)


def _surprise(profile: Profile) -> Floats:
    """Return the Poisson log-likelihood ratio of the terms that each cluster's articles share."""
    expected = profile.table.lasting_burst.expected.take(profile.columns) + _LEAST_EXPECTED
    seen = np.maximum(profile.holders, expected)
    ratios = (seen * np.log(seen / expected) - seen + expected) * (seen > 1)
    return sum_by(profile.groups, ratios, len(profile.sizes))
