"""The day as a table of articles by terms, with each term's standing."""

from functools import cached_property

import numpy as np

from hotvent.analysis.arrays import Ints, bounds_of, owners, spans
from hotvent.analysis.terms.attention import Attention, attention_of
from hotvent.analysis.terms.boilerplate import boilerplate_cells, repeated_rows
from hotvent.analysis.windows.burst import Burst, burst_of, idf_of, lasting_burst_of
from hotvent.analysis.windows.memory import Memory

_SUSPECT_RISE = 1


class Table:
    """Rows are the day's articles, columns its features in the order of their last use.

    `rows`, `columns`, `weights` and `in_headline` have one value for each cell that is filled.
    """

    def __init__(self, memory: Memory, without_boilerplate: bool = True) -> None:
        self.memory, self.now = memory, memory.ledger.now
        vocabulary, articles = memory.vocabulary, memory.day.articles
        self.entries = articles.entries
        self.times, self.voices = articles.columns["time"], articles.columns["voice"]
        self.sources = articles.columns["source"]
        self.serials, self.is_copy = articles.columns["serial"], articles.columns["is_copy"]
        self.bounds = bounds_of(articles.columns["features"])
        self.rows = owners(self.bounds)

        cell_slots, cells = (
            articles.slots.astype(np.intp),
            np.arange(len(self.rows), dtype=np.int32),
        )
        by_slot = np.empty(vocabulary.capacity, np.int32)
        by_slot[cell_slots] = cells  # the last one stays
        slots = cell_slots.take((by_slot.take(cell_slots) == cells).nonzero()[0])
        by_slot[slots] = cells[: len(slots)]
        self.columns: Ints = by_slot.take(cell_slots).astype(np.intp)
        self.weights = articles.weights * ~vocabulary.is_stop.take(cell_slots)
        self.in_headline = articles.in_headline

        self.keys, self.prior_idf = vocabulary.keys.take(slots), vocabulary.prior_idf.take(slots)
        self.counts = memory.frequencies.of_slots(slots)
        self.idf = idf_of(self.counts, self.prior_idf)
        self.burst = burst_of(self.counts, self.prior_idf)
        if without_boilerplate:
            self._mute_boilerplate()

    @cached_property
    def attention(self) -> Attention:
        if participants := self.memory.ledger.participants:
            return attention_of(*participants.totals([entry.row.id for entry in self.entries]))
        return Attention(np.zeros(len(self.entries)), np.ones(len(self.entries)))

    @cached_property
    def lasting_burst(self) -> Burst:
        return lasting_burst_of(self.counts, self.prior_idf)

    def _mute_boilerplate(self) -> None:
        rising = self.burst.rise >= _SUSPECT_RISE
        if len(cells := boilerplate_cells(self.sources, self.rows, self.columns, rising)):
            self.weights[cells] = 0
            repeated = repeated_rows(self.rows, self.in_headline, cells, len(self.entries))
            self.weights[repeated.take(self.rows)] = 0

    def cells_of(self, rows: Ints) -> tuple[Ints, Ints]:
        """Return the filled cells of some rows, end to end, and their bounds."""
        sizes = self.bounds[rows + 1] - self.bounds[rows]
        return spans(self.bounds[rows], sizes), bounds_of(sizes)
