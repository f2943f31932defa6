"""The size of a story, as breadth: repeating oneself adds nothing."""

import numpy as np

from hotvent.analysis.arrays import Floats, Ints, Mask, grouped, sum_by, tallied
from hotvent.analysis.events.vectors import DIMENSION_BITS
from hotvent.analysis.text.lexicon import unknown_idf
from hotvent.analysis.windows.day import Articles
from hotvent.analysis.windows.frequencies import Frequencies

# So many articles are one text with padding, if nearly all hold the same words: at least this
# many words, and this share of each article's.
_TEMPLATE_ARTICLES, _NEARLY_ALL, _TEMPLATE_WORDS, _TEMPLATE_SHARE = 10, 0.9, 4, 0.2
# A writer's further article on a story counts in full if half of its terms are new.
_OVERLAP = 2


def breadth_of(articles: Articles, story: Ints, frequencies: Frequencies, day: Articles) -> Floats:
    """Count by authors where they are named, but never as more than the sources make it.

    On a single platform there are only the authors to go by.
    """
    slots, columns = articles.cells.slots, articles.columns
    # A word that nobody has used before or since may be a spammer's random padding.
    real = (frequencies.totals(slots) > 1) | (frequencies.prior_idf(slots) != unknown_idf())
    breadth = _breadth(articles, story << 32 | columns["author"], real)
    if (columns["author"] != columns["source"]).any() and len(day.source_counts[0]) > 1:
        return np.minimum(breadth, _breadth(articles, story << 32 | columns["source"], real))
    return breadth


def _breadth(articles: Articles, writers: Ints, real: Mask) -> Floats:
    """Sum `1 + 2 (distinct terms / terms per article − 1)` over the writers of each story.

    Each counts at most its articles and at least one, so a second source adds one even with a copy.
    """
    writers, writer_of_article = grouped(writers)
    original, sizes = ~articles.columns["is_copy"], articles.columns["cells"]
    written = sum_by(writer_of_article, original)
    counted = (real & original.repeat(sizes)).nonzero()[0]
    writer_of_cell = writer_of_article.repeat(sizes).take(counted)
    terms = writer_of_cell << DIMENSION_BITS | articles.cells.dimensions.take(counted)
    terms, uses = tallied(terms)
    writer_of_term, count = terms >> DIMENSION_BITS, len(writers)

    length = np.maximum(np.bincount(writer_of_cell, minlength=count), 1) / np.maximum(written, 1)
    different = np.bincount(writer_of_term, minlength=count) / length
    worth = np.minimum(1 + _OVERLAP * (different - 1), written)
    constant = sum_by(writer_of_term, uses >= _NEARLY_ALL * written.take(writer_of_term), count)
    padded = constant >= np.maximum(_TEMPLATE_WORDS, _TEMPLATE_SHARE * length)
    worth[padded & (written >= _TEMPLATE_ARTICLES)] = 1
    return sum_by(writers >> 32, np.maximum(worth, 1))
