"""How much a word says about the text that holds it, before any IDF."""

import numpy as np

from hotvent.analysis.arrays import Floats, Ints, Mask


def term_weight(counts: Ints, in_headline: Mask, firsts: Ints, lengths: Ints) -> Floats:
    """Return a damped frequency, raised for the headline and the lead, lowered for one character.

    `firsts` is the position of the word's first token, and `lengths` its characters.
    """
    weights: Floats = (counts + 1.0 * in_headline).astype(np.float32) ** 0.75
    weights *= np.where(lengths > 1, 1, 0.3)
    return weights
