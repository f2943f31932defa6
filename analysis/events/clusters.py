"""Keeps the day's articles in events, and the events in stories.

An event is a tight cluster, by Lei's bisecting K-means + HAC. A story is one event, or several
whose centroids are close. Each is labelled by the serial of its newest article. Only the clusters
near a new article are clustered again.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from hotvent.analysis.arrays import (
    Floats,
    Ints,
    Mask,
    bounds_of,
    grouped,
    renumbered,
    sorted_with_places,
    spans,
    sum_by,
)
from hotvent.analysis.events.dialects import join_dialects
from hotvent.analysis.events.neighbours import nearest_events
from hotvent.analysis.events.subjects import FEWEST_ARTICLES, join_by_subject
from hotvent.analysis.parameters import Parameters
from hotvent.analysis.parts import (
    Part,
    label_parts,
    named_by_content,
    pack,
    part_of,
    stored_labels,
    unpack,
)
from hotvent.analysis.summaries.aspects import spread
from hotvent.analysis.vectors.clustering import agglomerate, bisect, block_sums
from hotvent.analysis.vectors.sparse import gram_matrix, normalized
from hotvent.analysis.windows.day import Articles
from hotvent.analysis.windows.frequencies import Frequencies
from hotvent.analysis.windows.memory import Update
from hotvent.config.detection import RankingSettings

# These bound the matrices of a step. A larger cluster still grows and merges.
_BLOCK, _LARGEST_REOPENED, _SAMPLE = 100, 500, 200
_BACKGROUND_SAMPLE, _BACKGROUND_EVERY, _LEAST_BACKGROUND = 400, 32, 0.3


class Stories(NamedTuple):
    """The day's articles by story."""

    labels: Ints
    """One for each article, or -1 if it is in no story."""
    changed: set[int]
    """The labels, old and new, of the stories whose articles or counts changed at this tick."""
    places: Ints
    """The articles of those stories."""


class Clusterer:
    def __init__(
        self, settings: RankingSettings, parameters: Parameters, parts: Mapping[str, bytes]
    ) -> None:
        self._settings, self._parameters = settings, parameters
        self._events = stored_labels("events", parts)
        self._stories = stored_labels("stories", parts)
        self._background = unpack(part_of("background", parts) or pack(0.0), float)
        """The mean cosine between two of the day's articles, as last measured."""

    def parts(self, serials: Ints) -> Iterator[Part]:
        yield from label_parts("events", serials[: len(self._events)], self._events)
        yield from label_parts("stories", serials[: len(self._stories)], self._stories)
        yield named_by_content("background", pack(self._background))

    def update(self, update: Update) -> Stories:
        day, kept = update.day, update.kept[: len(self._stories)]  # migrated articles have no label
        left, placed = self._stories[~kept], self._stories[kept]
        new = np.arange(len(placed), len(day))
        self._events = np.append(self._events[kept], day.serials[new])
        self._stories = stories = np.append(placed, day.serials[new])
        for start in range(0, len(new), _BLOCK):
            self._place(day, update.frequencies, new[start : start + _BLOCK])
        moved = (stories[: len(placed)] != placed).nonzero()[0]
        touched = stories.take(np.concatenate([moved, new, update.recounted]))
        changed = np.concatenate([left, placed.take(moved), touched])
        places = np.isin(stories, changed, kind="table").nonzero()[0]
        return Stories(stories, set(changed.tolist()), places)

    def _place(self, day: Articles, frequencies: Frequencies, new: Ints) -> None:
        """Cluster some new articles together with their neighbours."""
        serials, end = day.serials, new[-1] + 1
        events, stories = self._events[:end] - serials[0], self._stories[:end] - serials[0]
        askers, near = nearest_events(day, events[: new[0]], new, self._parameters)
        story_of_event = np.empty(events.max() + 1, np.int64)
        story_of_event[events] = stories

        places, reopened = self._neighbourhood(events, new, near, serials[askers])
        if len(places) < 2:
            return
        labels = self._into_events(day, places, reopened)
        self._events[places] = _highest(labels, serials[places])

        if not self._background or (serials[new] % _BACKGROUND_EVERY == 0).any():
            self._background = _mean_cosine(day)
        places, reopened = self._neighbourhood(stories, new, story_of_event[near], serials[askers])
        labels = self._into_stories(day, places, reopened)
        labels = join_dialects(
            labels,
            day.columns["source"][places],
            lambda members, groups: _gram(day, places.take(members), groups)[0],
            self._parameters.dialect_cosine,
        )
        labels = join_by_subject(day, places, labels, frequencies, self._parameters)
        self._stories[places] = _highest(labels, serials[places])

    def _neighbourhood(self, labels: Ints, new: Ints, near: Ints, turns: Ints) -> tuple[Ints, Mask]:
        """Return the articles of the new and near clusters, and those of the ones due to be split.

        A cluster is due less often the larger it is, so its cost for each article is constant.
        """
        sizes = np.bincount(labels)
        size = sizes.take(near)
        # A cluster that fills the stream is near everything, and once large is not split again.
        dominant = max(self._parameters.subject_share * len(labels), FEWEST_ARTICLES)
        due = size <= min(max(dominant, _BLOCK), _LARGEST_REOPENED)
        due &= turns % -(-size // self._parameters.reopened) == 0
        state = (sizes >= dominant).view(np.int8)
        state[near] = 1
        state[near[due]] = state[labels.take(new)] = 2
        places = state.take(labels).nonzero()[0]
        return places, state.take(labels.take(places)) == 2

    def _into_events(self, day: Articles, places: Ints, reopened: Mask) -> Ints:
        """Bisect the reopened articles, then merge their parts and the other events."""
        count, units = int(np.count_nonzero(reopened)), np.empty(len(places), np.int64)
        units[reopened] = np.arange(count)
        units[~reopened] = count + grouped(self._events.take(places[~reopened]))[1]
        gram, sizes = _gram(day, places, units)
        leaves = np.arange(len(gram))
        leaves[:count] = bisect(gram[:count, :count], self._settings.cohesion)
        leaves = renumbered(leaves)
        merged = agglomerate(block_sums(gram, leaves), sum_by(leaves, sizes), self._settings.link)
        return merged.take(leaves).take(units)

    def _into_stories(self, day: Articles, places: Ints, reopened: Mask) -> Ints:
        """Merge the events of the reopened stories, and the other stories."""
        parameters = self._parameters
        events = self._events.take(places)
        # An event that drew on several stories goes with the one that most of it is from.
        event, stories = grouped(events)[1], grouped(self._stories.take(places))[1]
        pairs = grouped(event << 32 | stories)[1]
        leader = _highest(event, np.bincount(pairs).take(pairs) << 32 | np.arange(len(places)))
        leader &= 2**32 - 1
        units = grouped(np.where(reopened[leader], 2 * event + 1, 2 * stories[leader]))[1]
        background = min(max(self._background / parameters.background, _LEAST_BACKGROUND), 1)
        link = self._settings.link * parameters.story_link * background**parameters.background_power
        return agglomerate(*_gram(day, places, units), link, parameters.centroid_power).take(units)


def _gram(day: Articles, places: Ints, units: Ints) -> tuple[Floats, Ints]:
    """Return the dot products of some groups' sums, and their sizes. A large one is sampled."""
    if (sizes := np.bincount(units)).max() > _SAMPLE:
        order, ends = sorted_with_places(units)[1], sizes.cumsum()
        sizes = np.minimum(sizes, _SAMPLE)
        latest = order.take(spans(ends - sizes, sizes))
        places, units = places.take(latest), units.take(latest)
    cells, lengths = day.cells_of(places)
    dimensions, weights = day.cells.dimensions.take(cells), day.cells.weights.take(cells)
    return gram_matrix(units.repeat(lengths), dimensions, weights, len(sizes)), sizes


def _mean_cosine(day: Articles) -> float:
    """Return the mean cosine between two of the day's articles, from an even sample."""
    sample = spread(len(day), _BACKGROUND_SAMPLE)
    cells, sizes = day.cells_of(sample)
    weights = normalized(day.cells.weights.take(cells), bounds_of(sizes)).astype(float)
    sums = sum_by(grouped(day.cells.dimensions.take(cells).astype(np.int64))[1], weights)
    return float(sums @ sums - weights @ weights) / (len(sample) * (len(sample) - 1))


def _highest(groups: Ints, values: Ints) -> Ints:
    """Return, for each member, the highest value in its group."""
    highest = np.zeros(groups.max() + 1, np.int64)
    np.maximum.at(highest, groups, values)
    return highest.take(groups)
