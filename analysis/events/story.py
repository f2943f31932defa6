"""A story's articles as a document-term matrix, with columns for its own terms only."""

from collections.abc import Callable
from functools import cached_property
from math import hypot, sqrt
from operator import attrgetter

import numpy as np
from scipy.sparse import csr_array

from hotvent.analysis.arrays import Floats, Ints, Keys, bounds_of, ranked, sum_by
from hotvent.analysis.records import TermRow
from hotvent.analysis.windows.entries import Cells, Entry, cells_of, lengths_of
from hotvent.analysis.windows.frequencies import Frequencies

Centroid = dict[int, float]
"""A unit vector of a story's weightiest terms: weights by key, in falling order."""
_CENTROID_TERMS = 20


class Story:
    """Each of its figures is worked out when it is first asked for."""

    def __init__(
        self,
        entries: list[Entry],
        frequencies: Frequencies,
        vector_of: Callable[[Entry], bytes] = attrgetter("vector"),
    ) -> None:
        self.entries = entries
        """In order of time."""
        self.frequencies, self.vector_of = frequencies, vector_of

    def __len__(self) -> int:
        return len(self.entries)

    @cached_property
    def rows(self) -> list[TermRow]:
        return [entry.row for entry in self.entries]

    @cached_property
    def cells(self) -> Cells:
        return cells_of(map(self.vector_of, self.entries))

    @cached_property
    def columns(self) -> Ints:
        """The column of each cell. Each dimension has one, and some columns are unused."""
        return ranked(self.cells["dimension"])[1]

    @cached_property
    def sums(self) -> Floats:
        return sum_by(self.columns, self.cells["weight"])

    @cached_property
    def keys(self) -> Keys:
        """The key of a word for each column."""
        slots = np.zeros(len(self.sums), np.intp)
        slots[self.columns] = self.cells["slot"]
        return self.frequencies.keys(slots)

    @cached_property
    def centroid(self) -> Centroid:
        best = (-self.sums).argsort(kind="stable")[:_CENTROID_TERMS]
        sums = self.sums.take(best).tolist()
        length = hypot(*sums) or 1
        terms = zip(self.keys.take(best).tolist(), sums, strict=True)
        return {key: weight / length for key, weight in terms if weight}

    def matrix(self) -> csr_array:
        cells = self.cells["weight"].copy(), self.columns, bounds_of(self._lengths)
        return csr_array(cells, (len(self), len(self.sums)))

    def typicality(self) -> Floats:
        """Return each article's cosine with the centroid."""
        owners = np.arange(len(self)).repeat(self._lengths)
        products = sum_by(owners, self.cells["weight"] * self.sums.take(self.columns), len(self))
        return products / (sqrt(self.sums @ self.sums) or 1)

    @cached_property
    def _lengths(self) -> list[int]:
        return lengths_of(map(self.vector_of, self.entries))
