"""The size of a cluster, as breadth: repeating oneself adds nothing."""

import numpy as np

from hotvent.analysis.arrays import Floats, Ints, grouped, sum_by, tallied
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
    table, rows = profile.table, profile.rows
    parties, party_of_row = grouped(profile.group_of_row << 32 | speakers.take(rows))
    original = ~table.is_copy.take(rows)
    articles = sum_by(party_of_row, original)
    several = (original & (articles > 1).take(party_of_row)).nonzero()[0]
    cells, bounds = table.cells_of(rows.take(several))
    columns = table.columns.take(cells)
    # A word that nobody has used before or since may be a spammer's random padding.
    frequency = table.counts.windows.sum(axis=0, dtype=np.int32)
    real = (frequency > 1) | (table.prior_idf != unknown_idf())
    counted, shift = real.take(columns).nonzero()[0], len(table.keys).bit_length()
    party_of_cell = party_of_row.take(several).repeat(bounds[1:] - bounds[:-1]).take(counted)
    pairs, uses = tallied(party_of_cell << shift | columns.take(counted))
    party_of_pair = pairs >> shift

    length = np.maximum(np.bincount(party_of_cell, minlength=len(parties)), 1) / np.maximum(
        articles, 1
    )
    worth = np.bincount(party_of_pair, minlength=len(parties)) / length
    constant = uses >= _NEARLY_ALL * articles.take(party_of_pair)
    template = sum_by(party_of_pair, constant, len(parties))
    padded = template >= np.maximum(_TEMPLATE_WORDS, _TEMPLATE_SHARE * length)
    worth[padded & (articles >= _TEMPLATE_ARTICLES)] = 1
    return sum_by(parties >> 32, np.maximum(worth, 1), len(profile.sizes))
