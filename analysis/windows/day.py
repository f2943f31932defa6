"""The articles of the last 24 hours, as a list and as columns."""

from collections.abc import Iterator
from functools import partial
from itertools import chain, compress, pairwise
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from hotvent.analysis.arrays import Floats, Ints, Mask, bounds_of, run_starts
from hotvent.analysis.parts import Part, pack
from hotvent.analysis.records import TermRow
from hotvent.analysis.windows.signatures import HASHES, Signatures
from hotvent.analysis.windows.vocabulary import Vocabulary

_ARTICLES_PER_PART = 64

COLUMNS = np.dtype(
    [
        ("serial", "<i8"),  # the order of arrival; an edit takes a new one
        ("time", "<i8"),
        ("source", "<i8"),  # a hash
        ("voice", "<i8"),  # a hash of the author, or else of the source
        ("is_copy", "?"),
        ("features", "<i4"),  # how many
    ]
)


class Entry(Struct, gc=False):
    """An article in the day."""

    row: TermRow
    serial: int
    words: Ints
    """The slots of all its words."""


class Batch(Struct):
    """Articles in the form that the day keeps. Features are their weightiest words, end to end."""

    entries: list[Entry]
    columns: NDArray[Any]
    signatures: Signatures
    slots: Ints
    weights: Floats
    in_headline: Mask

    def split(self, count: int) -> tuple["Batch", "Batch"]:
        """Return the first `count` articles and the rest, without copying the arrays."""
        features = self.columns["features"][:count].sum()
        first = self._at(slice(count), slice(features))
        return first, self._at(slice(count, None), slice(features, None))

    def select(self, kept: Mask) -> "Batch":
        return self._at(kept, kept.repeat(self.columns["features"]))

    def _at(self, rows: slice | Mask, features: slice | Mask) -> "Batch":
        entries = self.entries
        return Batch(
            entries[rows] if isinstance(rows, slice) else list(compress(entries, rows.tolist())),
            self.columns[rows],
            self.signatures[rows],
            self.slots[features],
            self.weights[features],
            self.in_headline[features],
        )


def joined(batches: list[Batch]) -> Batch:
    if len(batches) == 1:
        return batches[0]
    return Batch(
        list(chain.from_iterable(batch.entries for batch in batches)),
        # numpy would join these field by field, which is far slower.
        np.frombuffer(bytearray().join([batch.columns.data for batch in batches]), COLUMNS),
        np.concatenate([np.empty((0, HASHES), np.uint16), *(b.signatures for b in batches)]),
        np.concatenate([np.empty(0, np.int32), *(batch.slots for batch in batches)]),
        np.concatenate([np.empty(0, np.float32), *(batch.weights for batch in batches)]),
        np.concatenate([np.empty(0, np.bool_), *(batch.in_headline for batch in batches)]),
    )


class Day:
    """Holds the articles in their order of arrival."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self.by_id: dict[str, Entry] = {}
        self.articles = joined([])

    def __len__(self) -> int:
        return len(self.articles.entries)

    def remove(self, gone: Mask) -> Batch:
        """Take the marked articles out of the list, and return them."""
        if gone[: (count := np.count_nonzero(gone))].all():  # as it is unless some came late
            removed, self.articles = self.articles.split(int(count))
        else:
            removed, self.articles = self.articles.select(gone), self.articles.select(~gone)
        return removed

    def parts(self) -> Iterator[Part]:
        columns = self.articles.columns
        starts = run_starts(columns["serial"] // _ARTICLES_PER_PART).tolist()
        features = bounds_of(columns["features"])
        for start, end in pairwise([*starts, len(columns)]):
            # Serials only grow, and a run only loses articles and copies, so this is unique.
            first, last = columns["serial"][[start, end - 1]]
            name = f"day/{first:015}/{last}/{end - start}/{columns['is_copy'][start:end].sum()}"
            yield name, partial(self._pack, slice(start, end), slice(*features[[start, end]]))

    def _pack(self, span: slice, features: slice) -> bytes:
        articles = self.articles
        rows = [entry.row for entry in articles.entries[span]]
        keys = self._vocabulary.keys[articles.slots[features]]
        weights, in_headline = articles.weights[features], articles.in_headline[features]
        return pack((rows, articles.columns[span], keys, weights, in_headline))
