"""Keeps the published topics up to date as their stories change."""

from collections import Counter
from collections.abc import Mapping
from datetime import datetime
from itertools import repeat
from typing import NamedTuple

from msgspec.structs import replace

from hotvent.analysis.events.clusters import Stories
from hotvent.analysis.events.heat import Score
from hotvent.analysis.parameters import Parameters
from hotvent.analysis.snapshots import Aspect, Period, Timeline, Topic
from hotvent.analysis.summaries.period import BEFORE
from hotvent.analysis.terms.naming import anchors_of, names_of
from hotvent.analysis.terms.standing import Name
from hotvent.analysis.text.characters import fold_all
from hotvent.analysis.topics.description import ASPECT_IDS, Describer, Description, Story
from hotvent.analysis.topics.lifecycle import HOURS, VolumeClock
from hotvent.analysis.topics.tracker import Tracker
from hotvent.analysis.topics.tracks import Track
from hotvent.analysis.windows.day import Articles
from hotvent.analysis.windows.memory import Update
from hotvent.config.settings import Settings
from hotvent.config.values import HOUR

MOST_IDS, MOST_SOURCES = 500, 20
# Up to this size, any new article may change a story's names.
_UNSETTLED = 5
_RENEW = 2**31  # more turnover than any story has


class Ranking(NamedTuple):
    """What a method makes of the day."""

    day: Articles
    """With the vectors that it clustered."""
    stories: Stories
    scores: Mapping[int, Score]
    """By label."""


class Listing(NamedTuple):
    """A story on the list."""

    label: int
    topic: Topic
    names: list[Name]


class Board:
    """Turns the listed stories into topics. Between hours, it touches only those that changed."""

    def __init__(
        self, settings: Settings, parameters: Parameters, tracker: Tracker, describer: Describer
    ) -> None:
        self._zone, self._memory = settings.zone, settings.windows.total
        self._parameters, self._tracker, self._describer = parameters, tracker, describer

    def renew(self) -> None:
        """Have every topic named and described anew when it is next posted."""
        for track in self._tracker.state.tracks.values():
            track.turnover = _RENEW

    def post(self, update: Update, ranking: Ranking, labels: list[int]) -> list[Listing]:
        now, tracker, listings, clock = update.now, self._tracker, [], None
        for label in labels:
            track = tracker.by_story.get(label)
            if not track or label in ranking.stories.changed or _is_stale(track, now):
                places = (ranking.stories.labels == label).nonzero()[0]
                places = places.take(ranking.day.columns["time"][places].argsort(kind="stable"))
                story = Story(ranking.day.take(places), update.frequencies)
                track = track or tracker.open(now, ranking.day, label, places, story.centroid)
                if track.has_ended:
                    track.entered_at, track.has_ended = now, False
                clock = clock or VolumeClock(update.frequencies.hourly_sizes(HOURS))
                track.topic = self._topic(update, track, story, ranking.scores[label], clock)
            assert track.topic
            track.seen_at, track.left_at = now, None
            listings.append(Listing(label, track.topic, track.names))
        return listings

    def _topic(
        self, update: Update, track: Track, story: Story, score: Score, clock: VolumeClock
    ) -> Topic:
        rows, told = story.articles.rows, self._description(update, track, story)
        timeline = self._timeline(update.now, track, story)
        sources = Counter([row.source for row in rows if row.source])
        totals = (update.participants.total(row.id) or 0 for row in rows)
        return Topic(
            id=track.id,
            label=told.label,
            terms=[name.text for name in track.names],
            heat=round(score.heat, 3),
            stage=clock.stage_of(timeline.counts, update.now - track.entered_at),
            article_count=len(rows),
            article_ids=[row.id for row in rows[-MOST_IDS:]],
            sources=dict(sources.most_common(MOST_SOURCES)),
            participants=sum(totals) if update.participants else None,
            entered_at=self._time(track.entered_at),
            period=Period(self._time(track.entered_at - BEFORE), None),
            timeline=timeline,
            summary=told.summary,
            aspects=told.aspects,
            merged_from=track.merged_from,
            split_from=track.split_from,
            first_reported_at=self._time(min(rows[0].time, track.first_expired_at or rows[0].time)),
            total_articles=track.expired + len(rows),
            source_count=len(sources),
        )

    def _description(self, update: Update, track: Track, story: Story) -> Description:
        """Name and describe a story again if it has changed enough, or lost a quoted article."""
        before, after, topic = set(track.serials), set(story.serials), track.topic
        track.serials = story.serials
        track.turnover += len(after - before) + len(before - after) // 2  # expiry is no news
        renewed = not topic or track.turnover >= self._parameters.turnover * len(after)
        if renewed:
            track.turnover, track.centroid = 0, story.centroid
        unsettled = (len(after) <= _UNSETTLED or not track.names) and not after <= before
        if renewed or unsettled or not (before <= after or _holds(story, track.names)):
            present = track.names[0].text if track.names else ""
            track.names = names_of(
                story.articles, update.frequencies, self._describer.lexicon, present
            )
            track.anchors = track.anchors or anchors_of(track.names)
        if renewed or not topic or not after.issuperset(track.quoted):
            name, label = track.names[0].text if track.names else "", topic.label if topic else ""
            told = self._describer.describe(story, name, label, update.day)
            track.quoted, track.aspects = told.quoted, told.members
            return told
        if not before <= after:
            track.aspects = [[s for s in members if s in after] for members in track.aspects]
            topic = replace(topic, aspects=_recounted(topic.aspects, track.aspects, story))
        return Description(topic.label, topic.summary, topic.aspects, track.aspects, track.quoted)

    def _timeline(self, now: int, track: Track, story: Story) -> Timeline:
        oldest = (now - self._memory) // HOUR
        track.expired_by_hour = {h: n for h, n in track.expired_by_hour.items() if h >= oldest}
        present = Counter((story.articles.columns["time"] // HOUR).tolist())
        present.update(track.expired_by_hour)
        hourly = {hour: count for hour, count in track.hourly.items() if hour >= oldest}
        track.hourly = hourly | {h: max(n, hourly.get(h, 0)) for h, n in present.items()}
        hours = range(min(track.hourly), (now - 1) // HOUR + 1)
        return Timeline(self._time(hours[0] * HOUR), list(map(track.hourly.get, hours, repeat(0))))

    def _time(self, seconds: int) -> datetime:
        return datetime.fromtimestamp(seconds, self._zone)


def _is_stale(track: Track, now: int) -> bool:
    if not track.topic or not track.is_listed or (now - 1) // HOUR != (track.seen_at - 1) // HOUR:
        return True
    is_grown = track.topic.stage == "birth" and now - track.entered_at >= HOUR
    return is_grown or track.turnover >= _RENEW


def _holds(story: Story, names: list[Name]) -> bool:
    folded = fold_all([name.text for name in names]).splitlines()
    return all(any(name in row.folded for row in story.articles.rows) for name in folded)


def _recounted(aspects: list[Aspect], members: list[list[int]], story: Story) -> list[Aspect]:
    ids = {serial: row.id for serial, row in zip(story.serials, story.articles.rows, strict=True)}
    return [
        replace(aspect, article_count=len(own), article_ids=[ids[s] for s in own[-ASPECT_IDS:]])
        for aspect, own in zip(aspects, members, strict=True)
    ]
