"""Topic ids that last from tick to tick, through merges, splits and pauses."""

from collections import Counter
from collections.abc import Callable

from msgspec import Struct
from xxhash import xxh3_64_hexdigest

from hotvent.analysis.snapshots import Topic
from hotvent.analysis.terms.standing import Name

Centroid = dict[int, float]

# A story with none of its old articles left is the same story if the centroids are this close.
SAME_STORY = 0.4


class Track(Struct):
    """What is remembered of a topic."""

    id: str
    entered_at: int
    seen_at: int
    """The last tick that listed it."""
    left_at: int | None = None
    serials: list[int] = []
    """Its articles when it was last listed."""
    centroid: Centroid = {}
    hourly: dict[int, int] = {}
    names: list[Name] = []
    quoted: list[int] = []
    """The articles that its description quotes."""
    turnover: int = 0
    """How many articles have come or gone since it was described."""
    merged_from: list[str] = []
    split_from: str | None = None
    topic: Topic | None = None
    """As last published; gone once it has ended."""


class Tracker:
    """Matches each tick's stories to the tracks of earlier ticks."""

    def __init__(self, tracks: list[Track]) -> None:
        self.tracks = tracks
        self._by_term: dict[int, dict[str, Track]] = {}
        for track in tracks:
            self._index(track)

    def follow(
        self, now: int, stories: list[list[int]], centroid_of: Callable[[int], Centroid]
    ) -> list[Track]:
        """Return a track for each story, which is given as the serials of its articles."""
        story_of = {serial: index for index, story in enumerate(stories) for serial in story}
        open_tracks = [track for track in self.tracks if track.topic]
        shared = [Counter(map(story_of.get, track.serials)) for track in open_tracks]
        claims = [
            (-count * (1 if track.left_at else 2), age, index)
            for age, (track, counts) in enumerate(zip(open_tracks, shared, strict=True))
            for index, count in counts.items()
            if index is not None and 3 * count >= min(len(track.serials), len(stories[index]))
        ]
        matched: dict[int, Track] = {}
        taken: set[str] = set()
        for _, age, index in sorted(claims):
            if index not in matched and open_tracks[age].id not in taken:
                matched[index] = open_tracks[age]
                taken.add(open_tracks[age].id)
        for index, story in enumerate(stories):
            if index not in matched:
                matched[index] = self._returning(centroid_of(index), taken) or self._new(now, story)
                taken.add(matched[index].id)
        for _, age, index in sorted(claims):
            origin, track = open_tracks[age], matched[index]
            if origin is track or origin.left_at:
                continue
            if origin.id not in taken and 2 * shared[age][index] > len(origin.serials):
                track.merged_from = [*dict.fromkeys([*track.merged_from, origin.id])][-10:]
            elif not track.topic and 2 * shared[age][index] > len(stories[index]):
                track.split_from = origin.id
        for track in open_tracks:
            if track.id not in taken and not track.left_at:
                track.left_at = now
        for track in matched.values():
            track.entered_at = track.entered_at if track.topic else now
            track.seen_at, track.left_at = now, None
        return [matched[index] for index in range(len(stories))]

    def recentre(self, track: Track, centroid: Centroid) -> None:
        for key in track.centroid:
            del self._by_term[key][track.id]
            if not self._by_term[key]:
                del self._by_term[key]
        track.centroid = centroid
        self._index(track)

    def forget(self, before: int) -> None:
        if old := [track for track in self.tracks if track.seen_at < before]:
            self.tracks = [track for track in self.tracks if track.seen_at >= before]
            for track in old:
                self.recentre(track, {})

    def _index(self, track: Track) -> None:
        for key in track.centroid:
            self._by_term.setdefault(key, {})[track.id] = track

    def _returning(self, centroid: Centroid, taken: set[str]) -> Track | None:
        cosines, tracks = dict[str, float](), dict[str, Track]()
        for key, value in centroid.items():
            for track in self._by_term.get(key, {}).values():
                if track.id not in taken:
                    cosines[track.id] = cosines.get(track.id, 0) + value * track.centroid[key]
                    tracks[track.id] = track
        best = max(sorted(cosines), key=cosines.__getitem__, default=None)
        return tracks[best] if best and cosines[best] >= SAME_STORY else None

    def _new(self, now: int, story: list[int]) -> Track:
        track = Track(xxh3_64_hexdigest(f"{now}/{story[0]}".encode())[:12], now, now)
        self.tracks.append(track)
        return track
