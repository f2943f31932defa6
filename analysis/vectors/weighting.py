"""How much a word says about the text that holds it, before any IDF."""

import numpy as np

from hotvent.analysis.arrays import Floats, Ints, Mask

HEADLINE = 3
"""A word of the headline counts this many times."""
LEAD_TOKENS = 15
"""A word that first appears after this many tokens counts half, after twice as many a third."""
ONE_CHARACTER = 0.3


def term_weight(counts: Ints, in_headline: Mask, firsts: Ints, lengths: Ints) -> Floats:
    """Return √(frequency × headline × position) × length, for keywords and summaries.

    These are the frequency, location and length factors of "Research on News Keyword Extraction
    Based on TF-IDF and Chinese Features". News puts its subject first, so position fades from the
    start, where the paper favours the end. The root keeps one repeated word from ruling a cosine.

    `firsts` is the position of the word's first token, and `lengths` its characters.

    >>> counts, firsts, lengths = np.array([[3, 8, 8], [0, 15, 15], [2, 2, 1]])
    >>> print(term_weight(counts, firsts == 0, firsts, lengths))
    [3.  2.  0.6]
    """
    weights: Floats = counts.astype(np.float32)
    weights[in_headline] *= HEADLINE
    weights *= LEAD_TOKENS / (LEAD_TOKENS + firsts.astype(np.float32))
    np.sqrt(weights, out=weights)
    weights[(lengths == 1).nonzero()] *= ONE_CHARACTER
    return weights
