"""An article of the last 24 hours, with its words, MinHash signature, vector and clusters."""

from collections.abc import Iterable
from operator import attrgetter

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from hotvent.analysis.arrays import Ints
from hotvent.analysis.records import TermRow

CELL = np.dtype([("slot", "i4"), ("dimension", "i4"), ("weight", "f4"), ("in_headline", "i4")])
"""One term of a vector: its word's slot in the vocabulary, and a hash of the word's stem."""
Cells = NDArray[np.void]


class Entry(Struct, eq=False, gc=False):
    """Its arrays are kept as bytes, since joining those is far quicker than joining arrays."""

    row: TermRow
    serial: int
    """The order of arrival. An edit takes a new one."""
    words: bytes
    """The slots of its distinct words, as int32."""
    signature: bytes
    """Its MinHash signature."""
    vector: bytes
    """Its `Cells`."""
    headline_terms: int
    """How many distinct terms its headline has."""
    has_number: bool
    """Whether its headline holds a number."""
    is_copy: bool = False
    event: int = 0
    story: int = 0
    """The labels of its event and its story."""
    topic: int = 0
    """The `Track.number` n of its topic, −n if it has left that topic for none, or 0."""


serial_of = attrgetter("serial")


def cells_of(vectors: Iterable[bytes]) -> Cells:
    return np.frombuffer(b"".join(vectors), CELL)


def lengths_of(vectors: Iterable[bytes]) -> list[int]:
    return [len(vector) // CELL.itemsize for vector in vectors]


def words_of(entries: Iterable[Entry]) -> Ints:
    return np.frombuffer(b"".join([entry.words for entry in entries]), np.int32)


def weightiest_terms(entry: Entry, count: int) -> dict[int, float]:
    """Return the weights of an article's first cells, by dimension."""
    view = memoryview(entry.vector)[: count * CELL.itemsize]
    return dict(zip(view.cast("i")[1::4], view.cast("f")[2::4], strict=True))
