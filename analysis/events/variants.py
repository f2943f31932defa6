"""Merges two stories that differ only in the wording of their outlets: 川普 and 特朗普."""

from collections import Counter
from math import sqrt

import numpy as np

from hotvent.analysis.events.neighbourhood import Neighbourhood
from hotvent.analysis.vectors.clustering import block_sums
from hotvent.analysis.windows.entries import Entry

# Smaller stories have too noisy a centroid.
_SMALLEST = 5
_WITHIN, _ACROSS = 0.25, 0.25


def join_variants(near: Neighbourhood, stories: list[int], cosine: float) -> list[int]:
    """Return a new story for each piece. The `stories` are numbered from 0.

    Of the pairs whose centroids have this `cosine` and whose sources differ, the closest is merged.
    """
    if sum(near.sizes) < 2 * _SMALLEST:
        return stories
    members = near.samples(stories)
    if len(large := sorted(story for story, own in members.items() if len(own) >= _SMALLEST)) < 2:
        return stories
    gram = block_sums(near.gram, np.array(stories)).take(large, 0).take(large, 1)
    lengths = np.sqrt(gram.diagonal() + 1e-9)
    cosines = gram / (lengths * lengths[:, None])
    pairs = zip(*(places.tolist() for places in (cosines >= cosine).nonzero()), strict=True)
    for one, other in sorted(((a, b) for a, b in pairs if a < b), key=lambda pair: -cosines[pair]):
        if _keep_apart(members[large[one]], members[large[other]]):
            return [large[one] if story == large[other] else story for story in stories]
    return stories


def _keep_apart(*stories: list[Entry]) -> bool:
    """Tell whether two stories have different sources: `within ≥ ¼` and `across ≤ ¼ within`.

    `within` is the geometric mean of their Simpson's indexes, and `across` the chance that an
    article of each has the same source.
    """
    one, other = (Counter(entry.row.source for entry in own) for own in stories)
    within = sqrt(_coincidence(one) * _coincidence(other))
    across = sum(n * other[source] for source, n in one.items()) / (one.total() * other.total())
    return within >= _WITHIN and across <= _ACROSS * within


def _coincidence(counts: Counter[str]) -> float:
    """Return Simpson's index: the chance that two different articles have one source."""
    return sum(n * (n - 1) for n in counts.values()) / (counts.total() * (counts.total() - 1))
