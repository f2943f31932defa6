"""The size of a cluster, as breadth: repeating oneself adds nothing."""

import numpy as np

from hotvent.analysis.arrays import Floats, Ints, grouped, sum_by
from hotvent.analysis.terms.profile import Profile
from hotvent.analysis.text.lexicon import unknown_idf

# So many articles are one text with padding, if nearly all hold the same words: at least this
# many words, and this share of each article's.
_TEMPLATE_ARTICLES, _NEARLY_ALL, _TEMPLATE_WORDS, _TEMPLATE_SHARE = 10, 0.9, 4, 0.2


def breadth_of(profile: Profile) -> Floats:
    """Count by authors where they are named, but never as more than the sources make it.

    On a single platform there are only the authors to go by.
    """
    table = profile.table
    breadth = _breadth(profile, table.voices)
    if (table.voices != table.sources).any() and table.sources.min() != table.sources.max():
        return np.minimum(breadth, _breadth(profile, table.sources))
    return breadth


def _breadth(profile: Profile, speakers: Ints) -> Floats:
    """Count each speaker by how many articles' worth of different words it wrote.

    So a second source always adds one, even with a copy.
    """
    table, rows, width = profile.table, profile.rows, len(profile.table.keys)
    parties, party_of_row = grouped(profile.group_of_row << 32 | speakers.take(rows))
    original = ~table.is_copy.take(rows)
    # A word that nobody has used before or since may be a spammer's random padding.
    real = (table.counts.windows.sum(axis=0, dtype=np.int32) > 1) | (
        table.prior_idf != unknown_idf()
    )
    columns = table.columns.take(profile.cells)
    counted = original.take(profile.row_of_cell) & real.take(columns)
    party_of_cell = party_of_row.take(profile.row_of_cell)[counted]
    pairs, pair_of_cell = grouped(party_of_cell * width + columns[counted])
    party_of_pair, articles = pairs // width, sum_by(party_of_row, original)

    length = np.maximum(np.bincount(party_of_cell, minlength=len(parties)), 1) / np.maximum(
        articles, 1
    )
    worth = np.bincount(party_of_pair, minlength=len(parties)) / length
    constant = np.bincount(pair_of_cell) >= _NEARLY_ALL * articles.take(party_of_pair)
    template = sum_by(party_of_pair, constant, len(parties))
    padded = template >= np.maximum(_TEMPLATE_WORDS, _TEMPLATE_SHARE * length)
    worth[padded & (articles >= _TEMPLATE_ARTICLES)] = 1
    return sum_by(parties >> 32, np.maximum(worth, 1), len(profile.sizes))
