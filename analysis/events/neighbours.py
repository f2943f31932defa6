"""The events that new articles may belong to."""

import numpy as np
from scipy.sparse import csr_array

from hotvent.analysis.arrays import Ints, best_of_each, bounds_of, grouped, owners, spans
from hotvent.analysis.events.vectors import DIMENSION_BITS
from hotvent.analysis.parameters import Parameters
from hotvent.analysis.windows.day import Articles


class NeighbourSearch:
    """Compares the weightiest terms of new articles with the vectors of the events before them."""

    def __init__(self, parameters: Parameters) -> None:
        self._terms, self._count = parameters.query_terms, parameters.neighbours
        self._wanted = np.zeros(2**DIMENSION_BITS, np.bool_)

    def nearest(self, day: Articles, events: Ints, new: Ints) -> tuple[Ints, Ints]:
        """Return pairs of a new article and a member of one of its nearest events, as places.

        `events` has a small number for each article before the new ones.
        """
        sizes, cells = np.minimum(day.columns["cells"][new], self._terms), day.cells
        asked = spans(day.bounds.take(new), sizes)
        terms, term_of_asked = grouped(cells.dimensions.take(asked).astype(np.int64))
        self._wanted[terms] = True
        hits = self._wanted.take(cells.dimensions[: day.bounds[len(events)]]).nonzero()[0]
        self._wanted[terms] = False
        if not len(hits):
            return hits, hits
        articles = day.bounds.searchsorted(hits, "right") - 1
        found, event_of_hit = grouped(events.take(articles))
        members = np.empty(len(found), np.intp)
        members[event_of_hit] = articles

        queries = cells.weights.take(asked).astype(float), term_of_asked, bounds_of(sizes)
        postings = terms.searchsorted(cells.dimensions.take(hits)), event_of_hit
        links = csr_array(queries, (len(new), len(terms))) @ csr_array(
            (cells.weights.take(hits).astype(float), postings), (len(terms), len(found))
        )
        # The root favours large events, whose stories a new article is likelier to belong to.
        scores = links.data / np.sqrt(np.bincount(events).take(found)).take(links.indices)
        best = best_of_each(scores, links.indptr.astype(np.int64), self._count)
        return new.take(owners(links.indptr).take(best)), members.take(links.indices.take(best))
