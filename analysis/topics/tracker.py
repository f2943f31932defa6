"""Keeps each topic's id on the same story through merges, splits and pauses."""

from collections import Counter, defaultdict
from itertools import islice
from operator import attrgetter

from msgspec import Struct
from xxhash import xxh3_64_hexdigest

from hotvent.analysis.arrays import evenly
from hotvent.analysis.events.clusters import Stories
from hotvent.analysis.events.story import Centroid
from hotvent.analysis.parameters import Parameters
from hotvent.analysis.topics.articles import TopicArticles
from hotvent.analysis.topics.tracks import Track
from hotvent.analysis.windows.entries import Entry
from hotvent.analysis.windows.store import Update, WindowStore
from hotvent.config.values import DAY, HOUR

_READ, _LEADING_TERMS = 30, 4
_topic_of = attrgetter("topic")
_Claims = list[tuple[Track, int]]
"""Tracks, the oldest first, each with how many of a story's articles were in it."""
_Votes = dict[tuple[int, int], tuple[bool, int]]
"""By track number and story label: whether the story holds the track's anchors, and how many of
the track's articles it has."""


class TrackerState(Struct):
    tracks: dict[int, Track] = {}
    """By number."""
    next_number: int = 1


class Tracker:
    """Keeps a `Track` for each topic, and sets `Entry.topic` to the number of the story's track."""

    def __init__(self, state: TrackerState, parameters: Parameters, store: WindowStore) -> None:
        self.state, self._parameters = state, parameters
        self._participants = store.state.participants
        self.by_story = {t.story: t for t in state.tracks.values() if t.story is not None}
        self.with_topic = {t.number: t for t in state.tracks.values() if t.topic}
        """The tracks that still hold their topic, by number."""
        self.members = defaultdict[int, TopicArticles](TopicArticles)
        """By number, for the tracks that have articles."""
        for entry in store.day:
            if entry.topic > 0:
                self.members[entry.topic].add(entry, self._participants)
        self.merges: list[tuple[Track, Track]] = []
        """Of this tick: each track that was taken over, and its successor."""
        self.moved: dict[Entry, int] = {}
        """Of this tick: the articles that were given another number, with the one they had."""

    def follow(self, update: Update, stories: Stories) -> None:
        """Move each track to the story with most of its articles, of those with its anchors."""
        self.merges, self.moved = [], {}
        self._update_sums(update)
        before, votes = self._detach(stories)
        # The votes are sorted by strength, so each track's strongest is the last and stays.
        homes = dict(sorted(votes, key=votes.__getitem__))
        for label in sorted(before):
            members, old = stories.members[label], before[label]
            arrivals = stories.arrivals.get(label, []) if old else members
            claims = self._claims(_numbers(members, arrivals, old))
            claims = [(track, n) for track, n in claims if homes.get(track.number) == label]
            if heirs := [(track, n) for track, n in claims if votes[track.number, label][0]]:
                heir = max(heirs, key=_precedence)[0]
                self._attach(heir, label, arrivals if heir is old else members)
                self._take_over(heir, claims, members)
            else:
                for entry in members:
                    self._number(entry, -abs(entry.topic))

    def open(self, now: int, label: int, members: list[Entry], centroid: Centroid) -> Track:
        """Return a track for a story that has none: that of a returning topic, or a new one."""
        claims = self._claims(_numbers(members, members, None))
        if not (track := self._returning(centroid, members)):
            name = f"{now}/{members[0].serial}"
            number, self.state.next_number = self.state.next_number, self.state.next_number + 1
            track = Track(xxh3_64_hexdigest(name.encode())[:12], number, now, now)
            self.state.tracks[number] = track
            parents = (t for t, n in claims if t.story is not None and 2 * n > len(members))
            track.split_from = next((parent.id for parent in parents), None)
        self._attach(track, label, members)
        self._take_over(track, [claim for claim in claims if claim[0].story is None], members)
        return track

    def drop_topic(self, track: Track) -> None:
        track.topic, track.quoted, track.aspects = None, {}, []
        del self.with_topic[track.number]

    def forget(self, before: int) -> None:
        """Delete the tracks last listed before a time, or only their hours if they have a story."""
        tracks = self.state.tracks
        for track in [t for t in tracks.values() if t.seen_at < before]:
            if track.story is None:
                self._delete(track)
            else:
                track.forget_hours(before // HOUR)

    def _update_sums(self, update: Update) -> None:
        """Apply to the topics the articles that left the day, and the new counts."""
        for entry in update.gone:
            if entry.topic > 0:
                self._leave(entry)
                if entry.row.time < update.now - DAY:  # any other was edited or withdrawn
                    self.state.tracks[entry.topic].count_expired(entry.row.time)
        for entry in update.recounted:
            if entry.topic > 0:
                self.members[entry.topic].recount(entry, self._participants)

    def _detach(self, stories: Stories) -> tuple[dict[int, Track | None], _Votes]:
        """Take the tracks off the changed stories, and count where their articles are now.

        The first result has each changed story that holds a topic's articles, and its old track.
        """
        before, votes = dict[int, Track | None](), _Votes()
        for label in stories.changes:
            members, arrivals = stories.members.get(label, []), stories.arrivals.get(label, [])
            if track := self.by_story.pop(label, None):
                track.story = None
            for number, count in _numbers(members, arrivals, track).items():
                if number > 0:
                    before[label] = track
                    if label:
                        anchored = self._is_anchored(self.state.tracks[number], members)
                        votes[number, label] = anchored, count
        return before, votes

    def _delete(self, track: Track) -> None:
        del self.state.tracks[track.number]
        self.with_topic.pop(track.number, None)

    def _claims(self, numbers: Counter[int]) -> _Claims:
        tracks = self.state.tracks
        known = sorted(tracks.keys() & set(map(abs, numbers)))
        return [(tracks[number], numbers[number] + numbers[-number]) for number in known]

    def _attach(self, track: Track, label: int, entries: list[Entry]) -> None:
        track.story, self.by_story[label] = label, track
        for entry in entries:
            self._number(entry, track.number)

    def _take_over(self, track: Track, others: _Claims, members: list[Entry]) -> None:
        """Merge the `others` into a track, if the story has their anchors or half their articles.

        That half is of those in the story and those that have expired.
        """
        for other, count in others:
            if other is track or not other.topic:  # with no topic, no ending can be published
                continue
            if count >= other.expired or self._is_anchored(other, members):
                track.absorb(other)
                self._delete(other)
                self.merges.append((other, track))

    def _number(self, entry: Entry, number: int) -> None:
        """Set `Entry.topic`, and update the topics that the article leaves and joins."""
        if number == entry.topic:
            return
        self.moved.setdefault(entry, entry.topic)
        if entry.topic > 0:
            self._leave(entry)
        for track in filter(None, map(self.state.tracks.get, (entry.topic, number))):
            track.turnover += 1
        entry.topic = number
        if number > 0:
            self.members[number].add(entry, self._participants)

    def _leave(self, entry: Entry) -> None:
        self.members[entry.topic].remove(entry)
        if not self.members[entry.topic].entries:
            del self.members[entry.topic]
        if track := self.state.tracks.get(entry.topic):
            track.lose(entry.serial)

    def _is_anchored(self, track: Track, members: list[Entry]) -> bool:
        return track.holds_anchors(evenly(members, _READ), self._parameters.anchor_share)

    def _returning(self, centroid: Centroid, members: list[Entry]) -> Track | None:
        """Return the closest track that has no story, if half the articles hold its anchors."""
        best, found = self._parameters.returning_cosine, None
        leading = list(islice(centroid, _LEADING_TERMS))  # a close centroid has one of these
        for track in self.state.tracks.values():
            if track.story is None and not track.centroid.keys().isdisjoint(leading):
                cosine = sum([own * track.centroid.get(key, 0) for key, own in centroid.items()])
                if cosine >= best and track.holds_anchors(evenly(members, _READ), 0.5):
                    best, found = cosine, track
        return found


def _precedence(claim: tuple[Track, int]) -> tuple[bool, int]:
    """Of two topics that merge, a listed one keeps its id, and then the one with more articles."""
    track, count = claim
    return track.is_listed, track.expired + count


def _numbers(members: list[Entry], arrivals: list[Entry], track: Track | None) -> Counter[int]:
    """Count a story's articles by `Entry.topic`. All but the `arrivals` are in its `track`."""
    numbers = Counter(map(_topic_of, arrivals))
    if track and len(members) > len(arrivals):
        numbers[track.number] += len(members) - len(arrivals)
    return numbers
