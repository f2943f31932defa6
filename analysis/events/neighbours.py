"""The events that new articles may belong to."""

import numpy as np

from hotvent.analysis.arrays import (
    Ints,
    best_of_each,
    grouped,
    may_be_among,
    sorted_with_places,
    spans,
    sum_by,
)
from hotvent.analysis.parameters import Parameters
from hotvent.analysis.windows.day import Articles

_LEAST_SCORE = 0.04  # far below any link that merges
_POSTINGS = 100
"""Of the articles with a term, the latest so many stand for all."""


def nearest_events(
    day: Articles, events: Ints, new: Ints, parameters: Parameters
) -> tuple[Ints, Ints]:
    """Return pairs of a new article's place in the day, and one of its nearest events.

    `events` has a small number for each article before the new ones. They are compared by the
    weightiest terms of the new articles alone.
    """
    sizes, cells = np.minimum(day.columns["cells"][new], parameters.query_terms), day.cells
    asked = spans(day.bounds.take(new), sizes)
    terms = cells.dimensions.take(asked)
    hits = may_be_among(cells.dimensions[: day.bounds[len(events)]], terms).nonzero()[0]
    postings, order = sorted_with_places(cells.dimensions.take(hits).astype(np.int64))
    ends = postings.searchsorted(terms, "right")
    totals = ends - postings.searchsorted(terms)
    counts = np.minimum(totals, _POSTINGS)
    if not len(hits := hits.take(order.take(spans(ends - counts, counts)))):
        return hits, hits
    weights = cells.weights.take(asked) * (totals / np.maximum(counts, 1))
    products = weights.repeat(counts) * cells.weights.take(hits)
    askers = np.arange(len(new)).repeat(sizes).repeat(counts)
    pairs, places = grouped(askers << 32 | events.take(day.bounds.searchsorted(hits, "right") - 1))
    askers, near = pairs >> 32, pairs & 2**32 - 1

    # The root favours large events, whose stories a new article is likelier to belong to.
    scores = sum_by(places, products) / np.sqrt(np.bincount(events).take(near))
    best = best_of_each(scores, askers.searchsorted(np.arange(len(new) + 1)), parameters.neighbours)
    best = best[scores.take(best) >= _LEAST_SCORE]
    return new.take(askers.take(best)), near.take(best)
