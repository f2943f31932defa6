"""Words that one source puts in all its articles: its name, bylines and footers, or its spam."""

import numpy as np

from hotvent.analysis.arrays import Ints, Mask, grouped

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
    holders = np.bincount(columns, minlength=len(rising))
    suspects = rising & (holders >= _NEARLY_ALL * _FEWEST_ARTICLES)
    cells = np.flatnonzero(suspects.take(columns))
    source_of_row = grouped(sources)[1] if len(cells) else sources[:0]
    if len(sizes := np.bincount(source_of_row)) < 2:
        return cells[:0]
    source, column = source_of_row.take(rows.take(cells)), columns.take(cells)
    _, pairs = grouped(source * len(rising) + column)
    own, size = np.bincount(pairs).take(pairs), sizes.take(source)
    return cells[
        (size >= _FEWEST_ARTICLES) & (own >= _NEARLY_ALL * np.maximum(size, holders[column]))
    ]


def repeated_rows(rows: Ints, in_headline: Mask, boilerplate: Ints, count: int) -> Mask:
    """Mark the rows whose very headline is boilerplate: one text, whatever pads it."""
    own = np.bincount(rows[boilerplate[in_headline[boilerplate]]], minlength=count)
    words = np.bincount(rows[in_headline], minlength=count)
    repeated: Mask = own >= np.maximum(_HEADLINE_WORDS, _HEADLINE_SHARE * words)
    return repeated
