"""Term rows to the form that the day keeps: their words, signatures and vectors."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from xxhash import xxh32_intdigest

from hotvent.analysis.arrays import Floats, Ints, Keys, Mask, bounds_of
from hotvent.analysis.parts import unpack
from hotvent.analysis.records import TermRow, as_meant
from hotvent.analysis.text.bags import Bags, bags_of
from hotvent.analysis.text.characters import fold_all
from hotvent.analysis.windows.day import COLUMNS, Articles, Cells, Entry, joined
from hotvent.analysis.windows.frequencies import Counts, Frequencies
from hotvent.analysis.windows.signatures import signatures_of
from hotvent.analysis.windows.vocabulary import Vocabulary

_BATCH_ROWS = 400  # keeps the working arrays small, however long a tick is


class Texts(NamedTuple):
    """New articles, and what is known of their distinct words, `bags.keys`."""

    rows: Sequence[TermRow]
    tokens: Keys
    token_bounds: Ints
    bags: Bags
    counts: Counts
    prior_idf: Floats
    is_stop: Mask


class Vectors(NamedTuple):
    """The cells of some texts' vectors, end to end, and how many each text has."""

    sizes: Ints
    words: Ints
    """Places in `bags.keys`."""
    dimensions: Ints
    weights: Floats
    in_headline: Mask


Vectorizer = Callable[[Texts], Vectors]


def tokens_of(rows: Sequence[TermRow]) -> tuple[Keys, Ints]:
    """Return the rows' tokens end to end, and their bounds."""
    tokens = np.frombuffer(b"".join([row.tokens for row in rows]), "<u8")
    return tokens, bounds_of([len(row.tokens) // 8 for row in rows])


class Intake:
    """Makes `Articles` of new rows, and of stored ones."""

    def __init__(self, vocabulary: Vocabulary, frequencies: Frequencies, vectorize: Vectorizer):
        self._vocabulary, self._frequencies, self._vectorize = vocabulary, frequencies, vectorize

    def prepare(self, rows: Sequence[TermRow], first_serial: int) -> Articles:
        rows = [row if row.folded else _with_text(row) for row in rows]
        starts = range(0, len(rows), _BATCH_ROWS)
        return joined([self._prepare(rows[n : n + _BATCH_ROWS], first_serial + n) for n in starts])

    def _prepare(self, rows: Sequence[TermRow], first_serial: int) -> Articles:
        tokens, bounds = tokens_of(meant := as_meant(rows))
        bags, vocabulary = bags_of(tokens, bounds), self._vocabulary
        slots = vocabulary.enter(bags.keys)
        known = self._frequencies.of_slots(slots), vocabulary.prior_idf[slots]
        vectors = self._vectorize(
            Texts(meant, tokens, bounds, bags, *known, vocabulary.is_stop[slots])
        )
        columns = np.zeros(len(rows), COLUMNS)
        columns["serial"] = range(first_serial, first_serial + len(rows))
        columns["time"] = [row.time for row in rows]
        columns["source"] = [_hash(row.source) for row in rows]
        columns["author"] = [_hash((row.author and row.author.id) or row.source) for row in rows]
        columns["cells"] = vectors.sizes
        entries = _entries(rows, columns["serial"], bags, slots)
        cells = Cells(slots[vectors.words], *vectors[2:])
        return Articles(entries, columns, signatures_of(bags), cells)

    def restore(self, part: bytes) -> Articles:
        rows, stored, keys, dimensions, weights, in_headline = unpack(
            part, tuple[list[TermRow], bytes, bytes, bytes, bytes, bytes]
        )
        bags = bags_of(*tokens_of(as_meant(rows)))
        slots = self._vocabulary.enter(bags.keys)
        columns = np.frombuffer(stored, COLUMNS).copy()
        cells = Cells(
            slots[bags.keys.searchsorted(np.frombuffer(keys, "<u8"))],
            np.frombuffer(dimensions, "<i4"),
            np.frombuffer(weights, "<f4"),
            np.frombuffer(in_headline, np.bool_),
        )
        entries = _entries(rows, columns["serial"], bags, slots)
        return Articles(entries, columns, signatures_of(bags), cells)


def _entries(rows: Sequence[TermRow], serials: Ints, bags: Bags, slots: Ints) -> list[Entry]:
    words, spans = slots.take(bags.words), pairwise(bags.bounds.tolist())
    return [
        Entry(row, serial, words[start:end])
        for row, serial, (start, end) in zip(rows, serials.tolist(), spans, strict=True)
    ]


def _with_text(row: TermRow) -> TermRow:
    """Complete a row of format 1, which kept no more of the text than its lead."""
    return replace(row, folded=fold_all([row.headline, row.lead]))


def _hash(name: str) -> int:
    return xxh32_intdigest(name.encode())
