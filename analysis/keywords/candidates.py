"""Every word and short phrase that could be a keyword, counted for a whole batch at once."""

from typing import NamedTuple

import numpy as np

from hotvent.analysis.arrays import Ints, Mask
from hotvent.analysis.keywords.words import Words
from hotvent.analysis.text.keys import span_keys

MOST_WORDS = 4


class Candidates(NamedTuple):
    """The distinct runs of words in each document, in the order in which they first appear."""

    members: Ints
    """`MOST_WORDS` rows of places in `Words`. A shorter run repeats its last word."""
    sizes: Ints
    counts: Ints
    nested: Ints
    """How often it stands inside the commonest candidate that is one word longer."""
    commonest_word: Ints
    """The count of the commonest of its words."""
    stands_alone: Mask
    """Whether it ever has no word on either side."""


def candidates_of(words: Words) -> Candidates:
    firsts, sizes = _runs(words.joins_next)
    lasts = firsts + sizes - 1
    keys = span_keys(words.codes, words.starts[firsts], words.ends[lasts])
    keys += words.documents[firsts].astype(np.uint64)  # in another document it is another run
    _, groups, counts = np.unique(keys, return_inverse=True, return_counts=True)

    # The count of the run of each size that starts at each word; the spare edges hold zeros.
    counts_at = np.zeros((MOST_WORDS + 2, len(words.keys) + 1), np.int64)
    counts_at[sizes, firsts] = counts[groups]
    nested = np.zeros(len(counts), np.int64)
    longer = np.maximum(counts_at[sizes + 1, firsts], counts_at[sizes + 1, firsts - 1])
    np.maximum.at(nested, groups, longer)
    alone = np.bincount(groups, ~words.joins_next[firsts - 1] & ~words.joins_next[lasts]) > 0

    earliest = np.full(len(counts), np.iinfo(np.int64).max)
    np.minimum.at(earliest, groups, firsts * MOST_WORDS + sizes - 1)
    order = earliest.argsort()
    firsts, more = np.divmod(earliest[order], MOST_WORDS)
    members = firsts + np.minimum(np.arange(MOST_WORDS)[:, None], more)
    return Candidates(
        members=members,
        sizes=more + 1,
        counts=counts[order],
        nested=np.minimum(nested, counts)[order],
        commonest_word=counts_at[1][members].max(axis=0),
        stands_alone=alone[order],
    )


def _runs(joins_next: Mask) -> tuple[Ints, Ints]:
    """Return the first word and the size of every run of adjoining words."""
    runs = [np.arange(len(joins_next))]
    for size in range(1, MOST_WORDS):
        runs.append(runs[-1][joins_next[runs[-1] + size - 1]])
    sizes = np.repeat(np.arange(1, MOST_WORDS + 1), [len(run) for run in runs])
    return np.concatenate(runs), sizes
