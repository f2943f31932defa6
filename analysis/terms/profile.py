"""Groups of articles by the terms that they hold."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from hotvent.analysis.arrays import Floats, Ints, bounds_of, grouped, owners, sum_by
from hotvent.analysis.records import TermRow
from hotvent.analysis.terms.table import Table
from hotvent.config.values import HOUR

# A name should fit what a story is about now, more than what it was about yesterday.
_NAME_HALF_LIFE = 12 * HOUR
# A word this rare in jieba's corpus is as telling as any; a commoner one makes a weaker name.
_TELLING_IDF = 10
# With this share of its articles in one group, a term is specific enough to name it.
_SPECIFIC = 0.65


class Profile:
    """Has one pair for each group and each term in it, group by group.

    `rows` are rows of the table and of `vectors`, and `groups` numbers their groups from 0.
    """

    def __init__(self, table: Table, vectors: csr_array, rows: Ints, groups: Ints) -> None:
        self.table, self.vectors, self.sizes = table, vectors, np.bincount(groups)
        self.rows = rows.take(np.lexsort((table.times.take(rows), groups)))
        """Group by group, the oldest first."""
        self.row_bounds = bounds_of(self.sizes)
        self.group_of_row = owners(self.row_bounds)
        self.cells, self.cell_bounds = table.cells_of(self.rows)
        self.row_of_cell = owners(self.cell_bounds)
        """A place in `rows`."""
        self.values: Floats = vectors.data.take(self.cells)
        shift = len(table.keys).bit_length()
        offsets = (self.group_of_row << shift).take(self.row_of_cell)
        pairs, self.pair_of_cell = grouped(offsets | table.columns.take(self.cells))
        self.groups, self.columns = pairs >> shift, pairs & (2**shift - 1)
        self.bounds = self.groups.searchsorted(np.arange(len(self.sizes) + 1))
        self.holders = np.bincount(self.pair_of_cell)
        """The articles of its group, copies too, that have each term as a feature."""
        self.centroids = self._sums(self.values)
        """The sum of each group's vectors."""

    @cached_property
    def shares(self) -> Floats:
        """Each row's share of its group, the newer the larger."""
        recency = np.exp2((self.table.times.take(self.rows) - self.table.now) / _NAME_HALF_LIFE)
        shares: Floats = recency / sum_by(self.group_of_row, recency)[self.group_of_row]
        return shares

    @cached_property
    def in_headlines(self) -> Floats:
        """The share of its group whose headline holds each term; zero for a stop word."""
        cells = self.table.in_headline.take(self.cells).nonzero()[0]
        shares = self.shares.take(self.row_of_cell.take(cells))
        shares *= self.table.weights.take(self.cells.take(cells)) > 0
        return sum_by(self.pair_of_cell.take(cells), shares, len(self.groups))

    @cached_property
    def fitness(self) -> Floats:
        """How well each term names its group, as far as the features tell."""
        named = (self.in_headlines > 0).nonzero()[0]
        in_texts = self._sums(self.shares.take(self.row_of_cell)).take(named)
        copies = self.table.is_copy.take(self.rows).take(self.row_of_cell).nonzero()[0]
        holders = self.holders - np.bincount(self.pair_of_cell.take(copies), None, len(self.groups))
        columns, in_headlines = self.columns.take(named), self.in_headlines.take(named)
        fitness = np.zeros(len(self.groups))
        fitness[named] = fitness_of(
            self.table, columns, in_headlines, in_texts, holders.take(named)
        )
        return fitness

    def _sums(self, cell_values: Floats) -> Floats:
        return sum_by(self.pair_of_cell, cell_values, len(self.groups))


class Group:
    """One group of a profile. The slices are its parts of the profile's arrays."""

    def __init__(self, profile: Profile, index: int) -> None:
        self.profile, self.table = profile, profile.table
        first, last = profile.row_bounds[index : index + 2].tolist()
        self.places, self.rows = slice(first, last), profile.rows[first:last]
        self.cells = slice(profile.cell_bounds[first], profile.cell_bounds[last])
        self.pairs = slice(profile.bounds[index], profile.bounds[index + 1])

    @cached_property
    def articles(self) -> list[TermRow]:
        return [self.table.entries[row].row for row in self.rows.tolist()]

    def best_pairs(self, values: Floats, count: int) -> Ints:
        """Return up to `count` of its pairs whose values are largest, and above zero."""
        own = values[self.pairs]
        above = (own > 0).nonzero()[0]
        best: Ints = above[(-own[above]).argsort(kind="stable")[:count]] + self.pairs.start
        return best


def fitness_of(
    table: Table, columns: Ints, in_headlines: Floats, in_texts: Floats, holders: Floats | Ints
) -> Floats:
    """Return how well terms name a group, from 0 to 1.

    A good name is in the group's headlines, in most of its texts, and in few other articles.
    `holders` counts the articles of the group that hold each term, copies aside.
    """
    precision = np.maximum(holders, 1) / (np.maximum(holders, table.counts.day.take(columns)) + 1)
    telling = np.minimum(table.prior_idf.take(columns) / _TELLING_IDF, 1)
    specific = np.square(np.minimum(precision / _SPECIFIC, 1))
    fitness: Floats = in_texts * specific * np.sqrt(telling * np.sqrt(in_headlines))
    return fitness
