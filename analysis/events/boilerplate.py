"""Words that one source puts in all its articles: its name, bylines and footers, or its spam."""

import numpy as np

from hotvent.analysis.arrays import Ints, Mask, locate, tallied
from hotvent.analysis.windows.day import Articles

# Fewer articles than this may all be about one story of the source's own.
_FEWEST_ARTICLES = 15
_NEARLY_ALL = 0.8


def is_boilerplate(
    articles: Articles, story: Ints, story_of_term: Ints, day_counts: Ints, day: Articles
) -> Mask:
    """Mark the terms of a story that is nearly all from one source, if the day has about as many
    articles with the term as from that source."""
    pairs, counts = tallied(story << 32 | articles.columns["source"])
    dominant = pairs[counts >= _NEARLY_ALL * np.bincount(story).take(pairs >> 32)]
    if not len(dominant) or len(day.source_counts[0]) < 2:
        return np.zeros(len(story_of_term), np.bool_)
    sources, originals = tallied(day.columns["source"][~day.columns["is_copy"]])
    places, found = locate(sources, dominant & 2**32 - 1)
    written = np.zeros(story.max() + 1)
    written[dominant >> 32] = originals.take(places) * found
    written = written.take(story_of_term)
    alike = np.minimum(written, day_counts) >= _NEARLY_ALL * np.maximum(written, day_counts)
    result: Mask = alike & (written >= _FEWEST_ARTICLES)
    return result
