"""Words that one source puts in all its articles: its name, bylines and footers, or its spam."""

import numpy as np

from hotvent.analysis.arrays import Ints, Mask, grouped, tallied

# Fewer articles than this may all be about one story of the source's own.
_FEWEST_ARTICLES = 15
_NEARLY_ALL = 0.8
# More of a headline than a site's name takes.
_HEADLINE_WORDS, _HEADLINE_SHARE = 5, 0.25


def boilerplate_cells(sources: Ints, rows: Ints, columns: Ints, rising: Mask) -> Ints:
    """Return the cells of words that nearly all of a source's articles hold, and hardly any other.

    History takes care of those of a source that was always there, so only `rising` columns are
    looked at. `sources` has a value for each row; `rows` and `columns` have one for each cell.
    """
    source_of_row = grouped(sources)[1]
    sizes = np.bincount(source_of_row)
    if len(sizes) < 2 or sizes.max() < _FEWEST_ARTICLES:
        return rows[:0]
    holders = np.bincount(columns, minlength=len(rising))
    smallest = sizes[sizes >= _FEWEST_ARTICLES].min()
    possible = (holders >= _NEARLY_ALL * smallest) & (_NEARLY_ALL * holders <= sizes.max())
    cells = (rising & possible).take(columns).nonzero()[0]
    pairs = source_of_row.take(rows.take(cells)) * len(rising) + columns.take(cells)
    distinct, own = tallied(pairs)
    source, column = np.divmod(distinct, len(rising))
    least = _NEARLY_ALL * np.maximum(sizes[source], holders[column])
    found = distinct[(sizes[source] >= _FEWEST_ARTICLES) & (own >= least)]
    boilerplate: Ints = cells[np.isin(pairs, found)] if len(found) else cells[:0]
    return boilerplate


def repeated_rows(rows: Ints, in_headline: Mask, boilerplate: Ints, count: int) -> Mask:
    """Mark the rows whose very headline is boilerplate: one text, whatever pads it."""
    own = np.bincount(rows[boilerplate[in_headline[boilerplate]]], minlength=count)
    words = np.bincount(rows[in_headline], minlength=count)
    repeated: Mask = own >= np.maximum(_HEADLINE_WORDS, _HEADLINE_SHARE * words)
    return repeated
