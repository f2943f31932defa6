"""Groups of articles by the terms that they hold."""

from functools import cached_property

import numpy as np

from hotvent.analysis.arrays import Floats, Ints, Mask, bounds_of, grouped, owners, sum_by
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

    `rows` are the groups' rows in the table, end to end, and `bounds` says where each starts.
    """

    def __init__(self, table: Table, rows: Ints, bounds: Ints) -> None:
        self.table, self.rows, self.sizes = table, rows, np.diff(bounds)
        self.group_of_row = owners(bounds)
        self.cells, cell_bounds = table.cells_of(rows)
        self.row_of_cell = owners(cell_bounds)
        """A place in `rows`."""
        width = len(table.keys)
        groups = self.group_of_row.take(self.row_of_cell)
        pairs, self.pair_of_cell = grouped(groups * width + table.columns.take(self.cells))
        self.groups, self.columns = np.divmod(pairs, width)
        self.bounds = bounds_of(np.bincount(self.groups, minlength=len(self.sizes)))
        self.holders = np.bincount(self.pair_of_cell)
        """The articles of its group, copies too, that have each term as a feature."""

    def sums(self, cell_values: Floats | Mask) -> Floats:
        return sum_by(self.pair_of_cell, cell_values, len(self.groups))

    @cached_property
    def shares(self) -> Floats:
        """Each row's share of its group, the newer the larger."""
        recency = np.exp2((self.table.times.take(self.rows) - self.table.now) / _NAME_HALF_LIFE)
        shares: Floats = recency / sum_by(self.group_of_row, recency)[self.group_of_row]
        return shares

    @cached_property
    def in_headlines(self) -> Floats:
        """The share of its group whose headline holds each term; zero for a stop word."""
        counted = self.table.in_headline.take(self.cells) & (
            self.table.weights.take(self.cells) > 0
        )
        return self.sums(self.shares.take(self.row_of_cell) * counted)

    def fitness(self) -> Floats:
        """Return how well each term names its group, as far as the features tell."""
        in_texts = self.sums(self.shares.take(self.row_of_cell))
        holders = self.sums(~self.table.is_copy.take(self.rows).take(self.row_of_cell))
        return fitness_of(self.table, self.columns, self.in_headlines, in_texts, holders)


def fitness_of(
    table: Table, columns: Ints, in_headlines: Floats, in_texts: Floats, holders: Floats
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
