"""Topic ids that mean one story for life, through merges, splits and pauses."""

from collections import Counter
from collections.abc import Iterator, Mapping

import numpy as np
from msgspec import Struct
from xxhash import xxh3_64_hexdigest

from hotvent.analysis.arrays import Ints
from hotvent.analysis.events.clusters import Stories
from hotvent.analysis.parameters import Parameters
from hotvent.analysis.parts import Part, label_parts, stored_labels
from hotvent.analysis.records import TermRow
from hotvent.analysis.summaries.aspects import spread
from hotvent.analysis.topics.tracks import Centroid, Track
from hotvent.analysis.windows.day import Articles
from hotvent.analysis.windows.memory import Update
from hotvent.config.values import DAY

_READ = 30


class TrackerState(Struct):
    tracks: dict[int, Track] = {}
    """By number."""
    next_number: int = 1


class Tracker:
    """Gives each article the number of its story's track.

    `numbers` is 0 for an article that has none, and −n for one that has left track n.
    """

    def __init__(self, state: TrackerState, parameters: Parameters, parts: Mapping[str, bytes]):
        self.state, self._parameters = state, parameters
        self.numbers = stored_labels("topics", parts)
        self.by_story = {t.story: t for t in state.tracks.values() if t.story is not None}
        self.merges: list[tuple[Track, Track]] = []
        """Of this tick: each track that was taken over, and its successor."""

    def parts(self, serials: Ints) -> Iterator[Part]:
        return label_parts("topics", serials, self.numbers)

    def follow(self, update: Update, stories: Stories) -> None:
        """Move each track to the story with most of its articles, of those with its anchors."""
        self.merges = []
        self._count_expired(update)
        self.numbers = update.carried(self.numbers, 0)
        for label in stories.changed:
            if track := self.by_story.pop(label, None):
                track.story = None
        labels, numbers = stories.labels.take(stories.places), self.numbers.take(stories.places)
        tracked = (numbers > 0) & (labels >= 0)
        self.numbers[stories.places] = -np.abs(numbers)
        votes = Counter(zip(numbers[tracked].tolist(), labels[tracked].tolist(), strict=True))
        places = {label: stories.places[labels == label] for _, label in votes}
        rows = {label: _sample(update.day, own) for label, own in places.items()}
        tracks = self.state.tracks
        anchored = {pair: self._is_anchored(tracks[pair[0]], rows[pair[1]]) for pair in votes}
        homes = dict(sorted(votes, key=lambda pair: (anchored[pair], votes[pair])))  # the last wins
        for label in sorted(set(homes.values())):
            origins = self._origins(places[label])
            claims = [(track, n) for track, n in origins if homes.get(track.number) == label]
            if heirs := [(track, n) for track, n in claims if anchored[track.number, label]]:
                heir, _ = max(heirs, key=lambda p: (p[0].is_listed, p[0].expired + p[1]))
                self._attach(heir, label, places[label], claims, rows[label])

    def open(self, now: int, day: Articles, label: int, places: Ints, centroid: Centroid) -> Track:
        """Return a track for a story that has none: that of the same story before, or a new one."""
        rows, origins = _sample(day, places), self._origins(places)
        if not (track := self._returning(centroid, rows)):
            name = f"{now}/{day.serials[places[0]]}"
            number, self.state.next_number = self.state.next_number, self.state.next_number + 1
            track = Track(xxh3_64_hexdigest(name.encode())[:12], number, now, now)
            self.state.tracks[number] = track
            parents = (t for t, n in origins if t.story is not None and 2 * n > len(places))
            track.split_from = next((parent.id for parent in parents), None)
        self._attach(track, label, places, [o for o in origins if o[0].story is None], rows)
        return track

    def forget(self, before: int) -> None:
        tracks = self.state.tracks
        for track in [t for t in tracks.values() if t.seen_at < before and t.story is None]:
            del tracks[track.number]

    def _count_expired(self, update: Update) -> None:
        gone = (~update.kept & (self.numbers > 0)).nonzero()[0]
        times = update.before.columns["time"][gone].tolist()
        for number, time in zip(self.numbers.take(gone).tolist(), times, strict=True):
            if time < update.now - DAY:  # any other was edited or withdrawn
                self.state.tracks[number].count_expired(time)

    def _origins(self, places: Ints) -> list[tuple[Track, int]]:
        """Return the tracks that some articles have left, oldest first, and how many left each."""
        counts, tracks = Counter((-self.numbers.take(places)).tolist()), self.state.tracks
        return [(tracks[n], counts[n]) for n in sorted(counts) if n in tracks]

    def _attach(
        self,
        track: Track,
        label: int,
        places: Ints,
        others: list[tuple[Track, int]],
        rows: list[TermRow],
    ) -> None:
        """Give a story to a track, which takes over the `others` that were mostly this story."""
        track.story, self.by_story[label], self.numbers[places] = label, track, track.number
        for other, count in others:
            if other is track or not other.topic:  # with no topic, a merge could not be told
                continue
            if count >= other.expired or self._is_anchored(other, rows):
                track.absorb(self.state.tracks.pop(other.number))
                self.merges.append((other, track))

    def _is_anchored(self, track: Track, rows: list[TermRow]) -> bool:
        return track.anchored_share(rows) >= self._parameters.anchor_share

    def _returning(self, centroid: Centroid, rows: list[TermRow]) -> Track | None:
        best, found, keys = self._parameters.returning_cosine, None, set(centroid)
        for track in self.state.tracks.values():
            if track.story is None and not keys.isdisjoint(track.centroid):
                cosine = sum(
                    [value * track.centroid.get(key, 0) for key, value in centroid.items()]
                )
                if cosine >= best and track.anchored_share(rows) >= 0.5:
                    best, found = cosine, track
        return found


def _sample(day: Articles, places: Ints) -> list[TermRow]:
    return [day.entries[place].row for place in places[spread(len(places), _READ)].tolist()]
