"""Term rows to the form that the day keeps: their words, signatures and features."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from xxhash import xxh32_intdigest

from hotvent.analysis.arrays import Ints, Keys, best_of_each, bounds_of
from hotvent.analysis.parts import unpack
from hotvent.analysis.records import TermRow
from hotvent.analysis.text.bags import Bags, bags_of
from hotvent.analysis.text.keys import length_of
from hotvent.analysis.vectors.weighting import term_weight
from hotvent.analysis.windows.burst import idf_of
from hotvent.analysis.windows.day import COLUMNS, Batch, Entry, joined
from hotvent.analysis.windows.frequencies import Frequencies
from hotvent.analysis.windows.signatures import signatures_of
from hotvent.analysis.windows.vocabulary import Vocabulary

# The weightiest words carry an article's subject, and a fixed number bounds the cost of a tick.
FEATURES = 48
# Outlets open one story differently, so position counts for less here than in keywords.
LEAD_TOKENS = 200
_BATCH_ROWS = 400  # keeps the working arrays small, however long a tick is


def tokens_of(rows: Sequence[TermRow]) -> tuple[Keys, Ints]:
    """Return the rows' tokens end to end, and their bounds."""
    tokens = np.frombuffer(b"".join([row.tokens for row in rows]), "<u8")
    return tokens, bounds_of([len(row.tokens) // 8 for row in rows])


class Intake:
    """Makes batches of new rows, and of stored ones."""

    def __init__(self, vocabulary: Vocabulary, frequencies: Frequencies, paper: bool) -> None:
        self._vocabulary, self._frequencies, self._paper = vocabulary, frequencies, paper

    def prepare(self, rows: Sequence[TermRow], first_serial: int) -> Batch:
        starts = range(0, len(rows), _BATCH_ROWS)
        return joined([self._prepare(rows[n : n + _BATCH_ROWS], first_serial + n) for n in starts])

    def _prepare(self, rows: Sequence[TermRow], first_serial: int) -> Batch:
        bags = bags_of(*tokens_of(rows))
        slots = self._vocabulary.enter(bags.keys)
        columns = np.zeros(len(rows), COLUMNS)
        columns["serial"] = range(first_serial, first_serial + len(rows))
        columns["time"] = [row.time for row in rows]
        columns["source"] = [_hash(row.source) for row in rows]
        columns["voice"] = [_hash((row.author and row.author.id) or row.source) for row in rows]
        columns["features"] = sizes = bags.bounds[1:] - bags.bounds[:-1]
        in_headline = bags.firsts < np.repeat([row.headline_tokens for row in rows], sizes)
        if self._paper:
            features, weights = np.arange(len(bags.words)), bags.counts.astype(np.float32)
        else:
            lengths = length_of(bags.keys).take(bags.words)
            weights = term_weight(bags.counts, in_headline, bags.firsts, lengths, LEAD_TOKENS)
            idf = idf_of(self._frequencies.of_slots(slots), self._vocabulary.prior_idf[slots])
            idf[self._vocabulary.is_stop[slots]] = 0
            features = best_of_each(weights * idf.take(bags.words), bags.bounds, FEATURES)
            columns["features"] = np.minimum(sizes, FEATURES)
        return Batch(
            _entries(rows, columns["serial"], bags, slots),
            columns,
            signatures_of(bags),
            slots[bags.words[features]],
            weights[features],
            in_headline[features],
        )

    def restore(self, part: bytes) -> Batch:
        rows, stored, keys, weights, in_headline = unpack(
            part, tuple[list[TermRow], bytes, bytes, bytes, bytes]
        )
        bags = bags_of(*tokens_of(rows))
        slots = self._vocabulary.enter(bags.keys)
        columns = np.frombuffer(stored, COLUMNS).copy()
        return Batch(
            _entries(rows, columns["serial"], bags, slots),
            columns,
            signatures_of(bags),
            slots[bags.keys.searchsorted(np.frombuffer(keys, "<u8"))],
            np.frombuffer(weights, "<f4"),
            np.frombuffer(in_headline, np.bool_),
        )


def _entries(rows: Sequence[TermRow], serials: Ints, bags: Bags, slots: Ints) -> list[Entry]:
    words, spans = slots.take(bags.words), pairwise(bags.bounds.tolist())
    return [
        Entry(row, serial, words[start:end])
        for row, serial, (start, end) in zip(rows, serials.tolist(), spans, strict=True)
    ]


def _hash(name: str) -> int:
    return xxh32_intdigest(name.encode())
