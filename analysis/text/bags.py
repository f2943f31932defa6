"""Texts as bags of words."""

from typing import NamedTuple

import numpy as np

from hotvent.analysis.arrays import Ints, Keys, bounds_of, grouped, owners, run_lengths, run_starts
from hotvent.analysis.text.characters import LETTER
from hotvent.analysis.text.keys import kind_of


class Bags(NamedTuple):
    """Which words each text holds. Stop words are among them; numbers and marks are not."""

    keys: Keys
    """The distinct words of all the texts, in the order of their keys."""
    bounds: Ints
    """Text `j` has the entries from `bounds[j]` up to `bounds[j + 1]`, in the order of `keys`."""
    words: Ints
    """Each entry's place in `keys`."""
    counts: Ints
    """How often its text holds it."""
    firsts: Ints
    """The position of its first token in its text."""


def bags_of(tokens: Keys, bounds: Ints) -> Bags:
    """Count the words of texts whose tokens stand end to end."""
    positions = (kind_of(tokens) >= LETTER).nonzero()[0]
    # Sorting with the position in the key's low bits is far quicker than a stable argsort.
    low = np.uint64(2 ** len(tokens).bit_length() - 1)
    packed = tokens.take(positions) & ~low | positions.view(np.uint64)
    packed.sort()
    positions = (packed & low).view(np.int64)
    keys, texts = tokens.take(positions), owners(bounds).take(positions)
    starts = run_starts(keys, texts)
    counts = run_lengths(starts, len(keys))
    keys, texts, positions = keys.take(starts), texts.take(starts), positions.take(starts)
    word_starts = run_starts(keys)
    distinct, words = keys.take(word_starts), np.arange(len(word_starts))
    if np.count_nonzero(distinct[1:] < distinct[:-1]):  # keys that differ only in those low bits
        distinct, words = grouped(distinct)
    words = words.repeat(run_lengths(word_starts, len(keys)))
    by_text = texts.astype(np.min_scalar_type(len(bounds))).argsort(kind="stable")  # a radix sort
    return Bags(
        keys=distinct,
        bounds=bounds_of(np.bincount(texts, minlength=len(bounds) - 1)),
        words=words.take(by_text),
        counts=counts.take(by_text),
        firsts=(positions - bounds.take(texts)).take(by_text),
    )
