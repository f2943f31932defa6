"""Term rows to entries: their words, signatures and the terms of their vectors."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from operator import attrgetter
from typing import NamedTuple, Protocol

import numpy as np
from msgspec.structs import replace

from hotvent.analysis.arrays import Floats, Ints, Keys, Mask, bounds_of, spans, split_bytes, sum_by
from hotvent.analysis.records import TermRow, as_meant
from hotvent.analysis.text.bags import Bags, bags_of
from hotvent.analysis.text.characters import NUMBER, fold_all
from hotvent.analysis.text.keys import kind_of
from hotvent.analysis.windows.copies import signatures_of
from hotvent.analysis.windows.entries import CELL, Entry
from hotvent.analysis.windows.frequencies import Frequencies
from hotvent.analysis.windows.vocabulary import Vocabulary

_BATCH_ROWS = 256  # keeps the working arrays small, however long a tick is
_TextKey = tuple[str, str, str, bytes]
_text_of = attrgetter("headline", "lead", "folded", "tokens")


class Texts(NamedTuple):
    """Some articles, their tokens end to end, and which of `bags.keys` are stop words."""

    rows: Sequence[TermRow]
    tokens: Keys
    token_bounds: Ints
    bags: Bags
    is_stop: Mask


class Terms(NamedTuple):
    """The terms of some texts, text by text."""

    texts: Ints
    """The text that each term is in."""
    words: Ints
    """Places in `bags.keys`."""
    dimensions: Ints
    weights: Floats
    in_headline: Mask


class Vectorizer(Protocol):
    """Makes vectors in two steps, so that the first can be done for many ticks at once."""

    def terms(self, texts: Texts) -> Terms:
        """Return the terms, with the part of their weights that depends on the text alone."""

    def weigh(self, entries: Sequence[Entry], frequencies: Frequencies) -> None:
        """Finish the vectors of some articles that `frequencies` has just counted."""


def tokens_of(rows: Sequence[TermRow]) -> tuple[Keys, Ints]:
    """Return the rows' tokens end to end, and their bounds."""
    tokens = np.frombuffer(b"".join([row.tokens for row in rows]), "<u8")
    return tokens, bounds_of([len(row.tokens) // 8 for row in rows])


class Intake:
    """Makes entries in batches, so that many rows share the cost of each array call.

    A small tick's batch is filled up with rows that wait for later ticks, and their entries are
    cached by text. The cache changes no result.
    """

    def __init__(self, vocabulary: Vocabulary, vectorizer: Vectorizer) -> None:
        self._vocabulary, self._vectorizer = vocabulary, vectorizer
        self._ready: dict[_TextKey, Entry] = {}

    def entries(
        self, rows: Sequence[TermRow], first_serial: int, waiting: Iterable[TermRow]
    ) -> list[Entry]:
        """Return an entry for each row. Those `waiting` are likely to be asked for next."""
        rows = [row if row.folded else _with_text(row) for row in rows]
        if not all(_text_of(row) in self._ready for row in rows):
            self._prepare([*rows, *islice(waiting, max(_BATCH_ROWS - len(rows), 0))])
        return [
            replace(self._ready[_text_of(row)], row=row, serial=serial)
            for serial, row in enumerate(rows, first_serial)
        ]

    def forget(self) -> None:
        """Empty the cache. Its slots are invalid once the vocabulary frees any."""
        self._ready = {}

    def _prepare(self, rows: list[TermRow]) -> None:
        wanted = {_text_of(row): row for row in rows if row.folded}
        self._ready = {text: self._ready[text] for text in wanted if text in self._ready}
        missing = [row for text, row in wanted.items() if text not in self._ready]
        for start in range(0, len(missing), _BATCH_ROWS):
            made = self._batch(missing[start : start + _BATCH_ROWS])
            self._ready |= {_text_of(entry.row): entry for entry in made}

    def _batch(self, rows: list[TermRow]) -> Iterator[Entry]:
        tokens, bounds = tokens_of(meant := as_meant(rows))
        bags, count = bags_of(tokens, bounds), len(rows)
        slots = self._vocabulary.enter(bags.keys)
        is_stop = self._vocabulary.is_stop.take(slots)
        terms = self._vectorizer.terms(Texts(meant, tokens, bounds, bags, is_stop))
        cells = np.rec.fromarrays([slots.take(terms.words), *terms[2:]], CELL)
        headlines = np.array([row.headline_tokens for row in meant])
        numbers = kind_of(tokens.take(spans(bounds[:-1], headlines))) == NUMBER
        return map(
            Entry,
            rows,
            range(count),
            split_bytes(slots.take(bags.words), bags.bounds.tolist()),
            signatures_of(bags),
            split_bytes(cells, terms.texts.searchsorted(np.arange(count + 1)).tolist()),
            np.bincount(terms.texts[terms.in_headline], minlength=count).tolist(),
            (sum_by(np.arange(count).repeat(headlines), numbers, count) > 0).tolist(),
        )


def _with_text(row: TermRow) -> TermRow:
    """Complete a row of format 1, which kept no more of the text than its lead."""
    return replace(row, folded=fold_all([row.headline, row.lead]))
