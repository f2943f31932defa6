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


def nearest_events(
    day: Articles, events: Ints, new: Ints, parameters: Parameters
) -> tuple[Ints, Ints]:
    """Return pairs of a new article's place in the day, and one of its nearest events.

    `events` has a small number for each article before the new ones. They are compared by the
    weightiest terms of the new articles alone.
    """
    sizes, cells = np.minimum(day.columns["cells"][new], parameters.query_terms), day.cells
    asked = spans(day.bounds.take(new), sizes)
    terms, order = sorted_with_places(cells.dimensions.take(asked).astype(np.int64))
    asked, askers = asked.take(order), np.arange(len(new)).repeat(sizes).take(order)

    hits = may_be_among(cells.dimensions[: day.bounds[len(events)]], terms).nonzero()[0]
    found = cells.dimensions.take(hits)
    firsts = terms.searchsorted(found)
    counts = terms.searchsorted(found, "right") - firsts
    partners = spans(firsts, counts)
    if not len(partners):
        return partners, partners
    products = cells.weights.take(hits).repeat(counts) * cells.weights.take(asked).take(partners)
    event_of_hit = events.take(day.bounds.searchsorted(hits, "right") - 1)
    pairs, places = grouped(askers.take(partners) << 32 | event_of_hit.repeat(counts))
    askers, near = pairs >> 32, pairs & 2**32 - 1

    # The root favours large events, whose stories a new article is likelier to belong to.
    scores = sum_by(places, products) / np.sqrt(np.bincount(events).take(near))
    best = best_of_each(scores, askers.searchsorted(np.arange(len(new) + 1)), parameters.neighbours)
    return new.take(askers.take(best)), near.take(best)
