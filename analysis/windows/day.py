"""The articles of the last 24 hours, as a list and as columns."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, compress, pairwise
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from hotvent.analysis.arrays import Floats, Ints, Mask, bounds_of, run_starts, spans, tallied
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
        ("author", "<i8"),  # a hash of the author, or else of the source
        ("is_copy", "?"),
        ("cells", "<i4"),  # how many terms its vector has
    ]
)


class Entry(Struct, gc=False):
    """An article in the day."""

    row: TermRow
    serial: int
    words: Ints
    """The slots of all its words."""


class Cells(NamedTuple):
    """The terms of some articles' vectors, end to end."""

    slots: Ints
    dimensions: Ints
    """A hash of the term's stem."""
    weights: Floats
    in_headline: Mask

    def at(self, places: slice | Mask | Ints) -> "Cells":
        return Cells._make(column[places] for column in self)


_NO_CELLS = Cells._make(np.empty(0, kind) for kind in (np.int32, np.int32, np.float32, np.bool_))


@dataclass
class Articles:
    """Some articles, with their vectors."""

    entries: list[Entry]
    columns: NDArray[Any]
    signatures: Signatures
    cells: Cells

    def __len__(self) -> int:
        return len(self.entries)

    @cached_property
    def rows(self) -> list[TermRow]:
        return [entry.row for entry in self.entries]

    @cached_property
    def serials(self) -> Ints:
        return np.ascontiguousarray(self.columns["serial"])

    @cached_property
    def bounds(self) -> Ints:
        """Article `i` has the cells from `bounds[i]` up to `bounds[i + 1]`."""
        return bounds_of(self.columns["cells"])

    @cached_property
    def source_counts(self) -> tuple[Ints, Ints]:
        """The hashes of their sources, sorted, and the articles from each."""
        return tallied(self.columns["source"])

    def cells_of(self, places: Ints) -> tuple[Ints, Ints]:
        """Return the places of some articles' cells, and how many each has."""
        sizes = self.columns["cells"][places]
        return spans(self.bounds.take(places), sizes), sizes

    def take(self, places: Ints) -> "Articles":
        entries, cells = self.entries, self.cells.at(self.cells_of(places)[0])
        chosen = [entries[place] for place in places.tolist()]
        return Articles(chosen, self.columns[places], self.signatures[places], cells)

    def select(self, kept: Mask) -> "Articles":
        entries = list(compress(self.entries, kept.tolist()))
        cells = self.cells.at(kept.repeat(self.columns["cells"]))
        return Articles(entries, self.columns[kept], self.signatures[kept], cells)

    def span(self, start: int, end: int) -> "Articles":
        """Return a run of the articles, without copying the arrays."""
        rows, cells = slice(start, end), self.cells.at(slice(self.bounds[start], self.bounds[end]))
        return Articles(self.entries[rows], self.columns[rows], self.signatures[rows], cells)


def joined(batches: list[Articles]) -> Articles:
    if len(batches) == 1:
        return batches[0]
    cells = zip(_NO_CELLS, *(batch.cells for batch in batches), strict=True)
    return Articles(
        list(chain.from_iterable(batch.entries for batch in batches)),
        # numpy would join these field by field, which is far slower.
        np.frombuffer(bytearray().join([batch.columns.data for batch in batches]), COLUMNS),
        np.concatenate([np.empty((0, HASHES), np.uint16), *(b.signatures for b in batches)]),
        Cells._make(map(np.concatenate, cells)),
    )


class Day:
    """Holds the articles in their order of arrival."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self.by_id: dict[str, Entry] = {}
        self.articles = joined([])

    def __len__(self) -> int:
        return len(self.articles)

    def remove(self, gone: Mask) -> Articles:
        """Take the marked articles out of the list, and return them."""
        articles, count = self.articles, int(np.count_nonzero(gone))
        if gone[:count].all():  # as it is unless some came late
            self.articles = articles.span(count, len(articles))
            return articles.span(0, count)
        self.articles = articles.select(~gone)
        return articles.select(gone)

    def parts(self) -> Iterator[Part]:
        columns = self.articles.columns
        starts = run_starts(columns["serial"] // _ARTICLES_PER_PART).tolist()
        for start, end in pairwise([*starts, len(columns)]):
            # Serials only grow, and a run only loses articles and copies, so this is unique.
            first, last = columns["serial"][[start, end - 1]]
            copies = columns["is_copy"][start:end].sum()
            name = f"articles/{first:015}/{last}/{end - start}/{copies}"
            yield name, partial(self._pack, start, end)

    def _pack(self, start: int, end: int) -> bytes:
        run = self.articles.span(start, end)
        return pack((run.rows, run.columns, self._vocabulary.keys[run.cells.slots], *run.cells[1:]))
