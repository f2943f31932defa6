"""Keeps the day's articles in events, and the events in stories.

An event is a tight cluster, by Lei's bisecting K-means + HAC. A story is one event, or several
whose centroids are close. Only the clusters near a new article are clustered again.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from hotvent.analysis.arrays import Floats, grouped, sum_by
from hotvent.analysis.events.neighbourhood import Neighbourhood
from hotvent.analysis.events.neighbours import InvertedIndex
from hotvent.analysis.events.partition import Partition
from hotvent.analysis.events.subjects import dominant_size, join_by_subject
from hotvent.analysis.events.variants import join_variants
from hotvent.analysis.parameters import Parameters
from hotvent.analysis.parts import Part, named_by_content, pack, part_of, unpack
from hotvent.analysis.vectors.clustering import agglomerate, bisect, block_sums
from hotvent.analysis.vectors.sparse import normalized
from hotvent.analysis.windows.day import Day
from hotvent.analysis.windows.entries import Entry, cells_of, lengths_of
from hotvent.analysis.windows.store import Update
from hotvent.config.detection import RankingSettings
from hotvent.config.values import DAY

# These bound the matrices of a step. A larger cluster still grows and merges.
_BLOCK, _ALWAYS_REOPENED, _LARGEST_REOPENED = 48, 100, 500
_BACKGROUND_SAMPLE, _BACKGROUND_SHARE, _LEAST_BACKGROUND = 200, 0.5, 0.3


class Stories(NamedTuple):
    """The day's articles by story."""

    members: Mapping[int, list[Entry]]
    """By label, in order of serial. Those under label 0 are in no story."""
    changes: Mapping[int, int]
    """For each story that this tick touched or emptied, how many articles joined or left it."""
    news: set[int]
    """The labels of those that changed by more than expiry."""
    arrivals: Mapping[int, list[Entry]]
    """For each story, the articles that joined it: new ones, or from another story."""


class _ClustererState(Struct):
    placed: int = 0
    """Every article with a lower serial is in a cluster."""
    next_event: int = 1
    next_story: int = 1
    background: float = 0
    """The mean cosine between two of the day's articles."""
    measured_until: float = 0
    """The serial at which that is measured again."""


class Clusterer:
    """Sets `Entry.event` and `Entry.story`. Its indexes are rebuilt from those on a restore."""

    def __init__(
        self, settings: RankingSettings, parameters: Parameters, parts: Mapping[str, bytes]
    ) -> None:
        self._settings, self._parameters = settings, parameters
        self._state = state = unpack(
            part_of("clusters", parts) or pack(_ClustererState()), _ClustererState
        )
        self._events = Partition("event", state.next_event)
        self._stories = Partition("story", state.next_story)
        self._index = InvertedIndex(parameters)

    def restore(self, day: Day) -> None:
        for entry in day:
            if entry.serial < self._state.placed:
                self._events.add(entry, entry.event)
                self._stories.add(entry, entry.story)
                self._index.add(entry)

    def parts(self) -> Iterator[Part]:
        state = self._state
        state.next_event, state.next_story = self._events.next_label, self._stories.next_label
        yield named_by_content("clusters", pack(state))

    def update(self, update: Update) -> Stories:
        changes, news = Counter[int](), set[int]()
        for entry in update.gone:
            if entry.serial < self._state.placed:
                self._remove(entry)
                changes[entry.story] += 1
                if entry.row.time >= update.now - DAY:  # it was edited or withdrawn
                    news.add(entry.story)
        origins = self._place_new(update)
        arrivals = defaultdict[int, list[Entry]](list)
        for entry, origin in origins.items():
            if origin != entry.story:
                arrivals[entry.story].append(entry)
                for label in filter(None, (origin, entry.story)):
                    changes[label] += 1
                    news.add(label)
        for entry in update.recounted:
            changes[entry.story] += 0
            news.add(entry.story)
        return Stories(self._stories.members, changes, news, arrivals)

    def _remove(self, entry: Entry) -> None:
        self._events.remove(entry)
        self._stories.remove(entry)
        self._index.remove(entry)

    def _place_new(self, update: Update) -> dict[Entry, int]:
        """Cluster the new articles. Return the story that each moved one was in, or 0 if new."""
        new = update.day.since(self._state.placed)
        origins = dict.fromkeys(new, 0)
        for start in range(0, len(new), _BLOCK):
            for entry, story in self._place(update, new[start : start + _BLOCK]):
                origins.setdefault(entry, entry.story)
                self._stories.move(entry, story)
        return origins

    def _place(self, update: Update, new: list[Entry]) -> list[tuple[Entry, int]]:
        """Cluster some new articles with their neighbours. Return the moves between stories."""
        least = dominant_size(update.day, self._parameters)
        # Each label maps to whether that cluster is reopened. A dominant one is always near.
        events = dict.fromkeys(self._events.at_least(least), False)
        stories = dict.fromkeys(self._stories.at_least(least), False)
        dominant = max(map(self._stories.members.__getitem__, stories), key=len, default=None)
        largest = min(max(least, _ALWAYS_REOPENED), _LARGEST_REOPENED)
        for entry in new:
            near = self._index.nearest_events(entry, self._events.members)
            self._events.add(entry)
            self._stories.add(entry)
            self._index.add(entry)
            if near or dominant:
                events[entry.event] = stories[entry.story] = True
            for event in near:
                members = self._events.members[event]
                story = self._stories.members[label := members[0].story]
                events[event] = events.get(event) or self._is_due(members, entry, largest)
                stories[label] = stories.get(label) or self._is_due(story, entry, largest)
        self._state.placed = new[-1].serial + 1
        if not stories:
            return []
        around = Neighbourhood(self._events, events, self._stories, stories)
        clusters = self._into_events(around)
        merged = self._into_stories(around, clusters, stories, update.day)
        if dominant:
            merged = join_by_subject(around, merged, dominant, update, self._parameters)
        moves = self._stories.moves(around.pieces, merged)
        for entry, event in self._events.moves(around.pieces[: around.in_events], clusters):
            self._events.move(entry, event)
        return moves

    def _is_due(self, cluster: list[Entry], neighbour: Entry, largest: float) -> bool:
        """Tell whether to reopen a cluster: at one in `⌈size / reopened⌉` of its new neighbours.

        The mean cost for each new article then does not grow with the size.
        """
        turns = -(-len(cluster) // self._parameters.reopened)
        return len(cluster) <= largest and neighbour.serial % turns == 0

    def _into_events(self, near: Neighbourhood) -> list[int]:
        """Bisect the articles of the reopened events, then merge by average link (Lei)."""
        singles, end = near.singles, near.in_events
        leaves = bisect(near.gram[:singles, :singles], self._settings.cohesion).tolist()
        units = [*leaves, *range(singles, end)]
        return _merged(near.gram[:end, :end], near.sizes[:end], units, self._settings.link)

    def _into_stories(
        self, near: Neighbourhood, events: list[int], reopened: Mapping[int, bool], day: Day
    ) -> list[int]:
        """Merge the events of the reopened stories and the other stories, by HAC.

        It stops below `link × story_link × clip(b / background, 0.3, 1) ^ background_power`, where
        `b` is the mean cosine between two articles of the day.
        `events` has the new event of each of the first pieces.
        """
        parameters, shares = self._parameters, defaultdict[tuple[int, int], int](int)
        for piece, event in zip(near.pieces, events, strict=False):
            shares[event, piece.sample[0].story] += piece.size
        # An event that drew on several stories goes with the one that most of it is from.
        leaders = dict(sorted(shares, key=shares.__getitem__))
        stories = [leaders[event] for event in events]
        stories += [piece.sample[0].story for piece in near.pieces[len(events) :]]
        own = [*events, *range(len(events), len(stories))]
        units = [e if reopened[story] else -story for e, story in zip(own, stories, strict=True)]
        background = self._background(day) / parameters.background
        factor = min(max(background, _LEAST_BACKGROUND), 1) ** parameters.background_power
        link = self._settings.link * parameters.story_link * factor
        clusters = _merged(near.gram, near.sizes, units, link, parameters.centroid_power)
        return join_variants(near, clusters, parameters.variant_cosine)

    def _background(self, day: Day) -> float:
        state = self._state
        if state.placed >= state.measured_until:
            state.background = _mean_cosine(day.sample(_BACKGROUND_SAMPLE))
            state.measured_until = state.placed + _BACKGROUND_SHARE * len(day)
        return state.background


def _merged(
    gram: Floats, sizes: list[int], units: list[int], link: float, power: float = 0
) -> list[int]:
    """Return a cluster for each piece, by HAC. Pieces with the same unit start in one cluster."""
    numbers: dict[int, int] = {}
    units = [numbers.setdefault(unit, len(numbers)) for unit in units]
    if len(numbers) < 2:
        return units
    places = np.array(units)
    totals = sum_by(places, np.array(sizes))
    clusters: list[int] = agglomerate(block_sums(gram, places), totals, link, power)[
        places
    ].tolist()
    return clusters


def _mean_cosine(entries: list[Entry]) -> float:
    """Return `(|Σ v|² − Σ |v|²) / (n (n − 1))`: the mean over all pairs of unit vectors."""
    vectors = [entry.vector for entry in entries]
    cells = cells_of(vectors)
    weights = normalized(cells["weight"], np.array(lengths_of(vectors))).astype(float)
    sums = sum_by(grouped(cells["dimension"])[1], weights)
    return float(sums @ sums - weights @ weights) / max(len(entries) * (len(entries) - 1), 1)
