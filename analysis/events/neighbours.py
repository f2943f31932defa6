"""An inverted index, which finds the events that a new article may belong to."""

from collections import defaultdict
from collections.abc import Mapping, Sized
from itertools import islice
from math import sqrt

from hotvent.analysis.parameters import Parameters
from hotvent.analysis.windows.entries import Entry, weightiest_terms

_POSTINGS = 16
"""Of the articles with a term, only the latest so many are read."""


class InvertedIndex:
    """For each dimension, the day's articles that have it among their weightiest terms."""

    def __init__(self, parameters: Parameters) -> None:
        self._parameters = parameters
        self._postings: defaultdict[int, dict[Entry, float]] = defaultdict(dict)

    def add(self, entry: Entry) -> None:
        postings = self._postings
        for dimension, weight in weightiest_terms(entry, self._parameters.query_terms).items():
            postings[dimension][entry] = weight

    def remove(self, entry: Entry) -> None:
        postings = self._postings
        for dimension in weightiest_terms(entry, self._parameters.query_terms):
            if len(articles := postings[dimension]) > 1:
                del articles[entry]
            else:
                del postings[dimension]

    def nearest_events(self, entry: Entry, events: Mapping[int, Sized]) -> list[int]:
        """Return the labels of the events with the highest `article · Σ members / √size`.

        The size is capped at `_POSTINGS`, as the sum is. Dividing by the root, not the size,
        favours large events, which a new article is likelier to belong to.
        """
        parameters, products = self._parameters, defaultdict[int, float](float)
        for dimension, weight in weightiest_terms(entry, parameters.query_terms).items():
            if articles := self._postings.get(dimension):
                for other, own in islice(reversed(articles.items()), _POSTINGS):
                    products[other.event] += weight * own
        least = parameters.least_nearness
        scores = [
            (product / sqrt(min(len(events[label]), _POSTINGS)), label)
            for label, product in products.items()
            if product >= least
        ]
        scores.sort(reverse=True)
        return [label for score, label in scores[: parameters.neighbours] if score >= least]
