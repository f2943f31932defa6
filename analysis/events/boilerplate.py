"""Words that one source puts in all its articles: its name, bylines and footers, or its spam."""

import numpy as np

from hotvent.analysis.arrays import Ints, Mask, locate, tallied
from hotvent.analysis.windows.day import Articles

# Fewer articles than this may all be about one story of the source's own.
_FEWEST_ARTICLES = 15
_NEARLY_ALL = 0.8


def is_boilerplate(terms: Ints, sources: Ints, day_counts: Ints, day: Articles) -> Mask:
    """Mark the terms whose cells are nearly all from one source, if the day has about as many
    articles with the term as from that source.

    `terms` numbers each cell's term, and `sources` has its source. `day_counts` are by term.
    """
    found = np.zeros(len(day_counts), np.bool_)
    if len(day.source_counts[0]) > 1:
        pairs, uses = tallied(terms << 32 | sources)
        pairs = pairs[uses >= _NEARLY_ALL * np.bincount(terms).take(pairs >> 32)]
        known, originals = tallied(day.columns["source"][~day.columns["is_copy"]])
        places, is_known = locate(known, pairs & 2**32 - 1)
        written, held = originals.take(places) * is_known, day_counts.take(pairs >> 32)
        alike = np.minimum(written, held) >= _NEARLY_ALL * np.maximum(written, held)
        found[pairs >> 32] = alike & (written >= _FEWEST_ARTICLES)
    return found
