"""Keeps the published topics up to date as their stories change."""

from collections import Counter
from collections.abc import Callable
from datetime import datetime
from functools import cache, partial
from itertools import repeat
from math import hypot
from typing import Any

from msgspec.structs import replace

from hotvent.analysis.snapshots import Period, Timeline, Topic
from hotvent.analysis.summaries.period import AFTER, BEFORE
from hotvent.analysis.terms.naming import names_of
from hotvent.analysis.terms.profile import Group
from hotvent.analysis.terms.standing import Name
from hotvent.analysis.topics.description import Description, describe, holder_of
from hotvent.analysis.topics.lifecycle import recount, stage_of
from hotvent.analysis.topics.stories import Story
from hotvent.analysis.topics.tracking import Centroid, Track, Tracker
from hotvent.config.settings import Settings
from hotvent.config.values import DAY, HOUR

MOST_IDS, MOST_SOURCES = 500, 20
_CENTROID_TERMS = 20
# A story is named and described anew once this share of its articles has come or gone.
_TURNOVER = 0.25
# Up to this size, any new article may change its names.
_UNSETTLED = 10


class Board:
    """Turns stories into topics."""

    def __init__(self, settings: Settings, tracks: list[Track]) -> None:
        self._zone, self._memory = settings.zone, settings.windows.total
        self._paper = settings.method == "paper"
        self.tracker = Tracker(tracks)

    def post(self, now: int, stories: list[Story]) -> list[Track]:
        """Return each story's track, with its topic as of now."""
        self.tracker.forget(now - self._memory)
        members = [story.group.table.serials[story.group.rows].tolist() for story in stories]
        centroid_of = cache(lambda index: _centroid(stories[index].group))
        tracks = self.tracker.follow(now, members, centroid_of)
        for index, (story, serials, track) in enumerate(zip(stories, members, tracks, strict=True)):
            fields = {}
            if serials != track.serials or not track.topic:
                fields = self._changed(story.group, serials, track, partial(centroid_of, index))
            fields |= self._present(story, track)
            track.topic = replace(track.topic, **fields) if track.topic else Topic(**fields)
        return tracks

    def retire(self, now: int) -> list[Topic]:
        """Return, once, the topics whose period has ended."""
        ended = []
        for track in self.tracker.tracks:
            if track.topic and track.left_at and now >= track.left_at + AFTER:
                period = Period(track.topic.period.start, self._time(track.left_at + AFTER))
                left_at = self._time(track.left_at)
                ended.append(
                    replace(track.topic, stage="recession", left_at=left_at, period=period)
                )
                track.topic, track.serials = None, []
        return ended

    def _changed(
        self, group: Group, serials: list[int], track: Track, centroid: Callable[[], Centroid]
    ) -> dict[str, Any]:
        """Return the fields that follow from the articles. No words may outlast their article."""
        before, after, track.serials = set(track.serials), set(serials), serials
        track.turnover += len(before ^ after)
        if renewed := not track.topic or track.turnover >= _TURNOVER * len(after):
            track.turnover = 0
            self.tracker.recentre(track, centroid())
        taking_shape = (len(after) <= _UNSETTLED or not track.names) and not after <= before
        if renewed or taking_shape or not all(_is_held(name, group) for name in track.names):
            track.names = names_of(group)
        fields = self._counted(group, track) | {"terms": [name.text for name in track.names]}
        if renewed or not after.issuperset(track.quoted):
            label = track.topic.label if track.topic else ""
            told = describe(group, label, self._zone, self._paper)
            track.quoted = _quoted(group, serials, told)
            fields |= told._asdict()
        return fields

    def _counted(self, group: Group, track: Track) -> dict[str, Any]:
        """Return the fields that change with every article."""
        now, articles = group.table.now, group.articles
        track.hourly = recount(
            track.hourly,
            (group.table.times[group.rows] // HOUR).tolist(),
            first_whole=(now - DAY - 1) // HOUR + 1,
            oldest=(now - self._memory) // HOUR,
        )
        sources = Counter([article.source for article in articles if article.source])
        return {
            "article_count": len(articles),
            "article_ids": [article.id for article in articles[-MOST_IDS:]],
            "sources": dict(sources.most_common(MOST_SOURCES)),
        }

    def _present(self, story: Story, track: Track) -> dict[str, Any]:
        """Return the fields that move with time alone."""
        table, rows, first = story.group.table, story.group.rows, min(track.hourly)
        counts = list(map(track.hourly.get, range(first, (table.now - 1) // HOUR + 1), repeat(0)))
        counted = bool(table.memory.ledger.participants)
        return {
            "id": track.id,
            "entered_at": self._time(track.entered_at),
            "period": Period(self._time(track.entered_at - BEFORE), None),
            "heat": round(story.heat, 3),
            "stage": stage_of(counts, table.now - track.entered_at),
            "participants": int(table.attention.totals[rows].sum()) if counted else None,
            "timeline": Timeline(self._time(first * HOUR), counts),
            "merged_from": track.merged_from,
            "split_from": track.split_from,
        }

    def _time(self, seconds: int) -> datetime:
        return datetime.fromtimestamp(seconds, self._zone)


def _is_held(name: Name, group: Group) -> bool:
    return any(name.text in row.headline or name.text in row.lead for row in group.articles)


def _quoted(group: Group, serials: list[int], told: Description) -> list[int]:
    """Return the serials of the articles whose words a description shows."""
    ids = {sentence.id for sentence in told.summary}
    places = [place for place, article in enumerate(group.articles) if article.id in ids]
    labels = [told.label, *(aspect.label for aspect in told.aspects)]
    holders = (holder_of(label, group.articles) for label in labels)
    return [serials[place] for place in (*places, *holders) if place is not None]


def _centroid(group: Group) -> Centroid:
    profile = group.profile
    best = group.best_pairs(profile.centroids, _CENTROID_TERMS)
    keys, sums = group.table.keys[profile.columns[best]].tolist(), profile.centroids[best].tolist()
    length = hypot(*sums)
    return {key: value / length for key, value in zip(keys, sums, strict=True)}
