"""Keeps the published topics up to date as their stories change."""

from collections.abc import Callable, Mapping
from datetime import datetime
from itertools import repeat
from operator import attrgetter
from typing import NamedTuple

from msgspec.structs import replace

from hotvent.analysis.events.clusters import Stories
from hotvent.analysis.events.heat import Score
from hotvent.analysis.events.story import Story
from hotvent.analysis.parameters import Parameters
from hotvent.analysis.snapshots import Aspect, Period, Timeline, Topic
from hotvent.analysis.summaries.period import BEFORE
from hotvent.analysis.terms.hot_terms import Name
from hotvent.analysis.terms.naming import anchors_of, names_of
from hotvent.analysis.text.characters import fold
from hotvent.analysis.topics.description import Describer, Description, latest_ids
from hotvent.analysis.topics.lifecycle import HOURS, VolumeClock
from hotvent.analysis.topics.tracker import Tracker
from hotvent.analysis.topics.tracks import Track
from hotvent.analysis.windows.day import Day
from hotvent.analysis.windows.entries import Entry
from hotvent.analysis.windows.store import Update
from hotvent.config.settings import Settings
from hotvent.config.values import HOUR

MOST_IDS, MOST_SOURCES = 500, 20


class Ranking(NamedTuple):
    """A method's stories and their scores."""

    stories: Stories
    scores: Mapping[int, Score]
    """By label."""
    vector_of: Callable[[Entry], bytes] = attrgetter("vector")
    """Returns the vector by which the method clustered an article."""


class Listing(NamedTuple):
    """A topic on the list."""

    story: int
    """The label of its story."""
    topic: Topic
    names: list[Name]


class TopicBuilder:
    """Turns the listed stories into topics. It builds only those that changed."""

    def __init__(
        self, settings: Settings, parameters: Parameters, tracker: Tracker, describer: Describer
    ) -> None:
        self._zone, self._memory = settings.zone, settings.windows.total
        self._parameters, self._tracker, self._describer = parameters, tracker, describer

    def renew(self) -> None:
        """Have every topic named and described anew when it is next listed."""
        for track in self._tracker.state.tracks.values():
            track.is_outdated = True

    def listings(self, update: Update, ranking: Ranking, labels: list[int]) -> list[Listing]:
        now, tracker, listings = update.now, self._tracker, []
        clock = VolumeClock(lambda: update.frequencies.hourly_sizes(HOURS))
        changes, starts_an_hour = ranking.stories.changes, update.starts_an_hour
        for label in labels:
            track = tracker.by_story.get(label)
            topic = _reusable(track, update) if track else None
            if not (track and topic) or label in changes:
                track, story = self._tracked(update, ranking, label)
                if track.has_ended:
                    track.entered_at, track.has_ended = now, False
                topic = self._topic(update, track, story, ranking.scores[label], clock)
                tracker.with_topic[track.number] = track
            elif starts_an_hour or (topic.stage == "birth" and now - track.entered_at >= HOUR):
                timeline = self._timeline(now, track)
                stage = clock.stage_of(timeline.counts, now - track.entered_at)
                topic = replace(topic, timeline=timeline, stage=stage)
            track.topic, track.seen_at, track.left_at = topic, now, None
            listings.append(Listing(label, topic, track.names))
        return listings

    def _tracked(self, update: Update, ranking: Ranking, label: int) -> tuple[Track, Story]:
        if track := self._tracker.by_story.get(label):
            entries = self._tracker.members[track.number].entries
            return track, Story(entries, update.frequencies, ranking.vector_of)
        entries = sorted(ranking.stories.members[label], key=attrgetter("row.time"))
        story = Story(entries, update.frequencies, ranking.vector_of)
        return self._tracker.open(update.now, label, entries, story.centroid), story

    def _topic(
        self, update: Update, track: Track, story: Story, score: Score, clock: VolumeClock
    ) -> Topic:
        members = self._tracker.members[track.number]
        description = self._description(update, track, story)
        track.count_hours(members.hours)
        timeline, first = self._timeline(update.now, track), story.entries[0].row.time
        sources = sorted([(-count, name) for name, count in members.sources.items() if name])
        return Topic(
            id=track.id,
            label=description.label,
            terms=[name.text for name in track.names],
            heat=round(score.heat, 3),
            stage=clock.stage_of(timeline.counts, update.now - track.entered_at),
            article_count=len(story),
            article_ids=[entry.row.id for entry in story.entries[-MOST_IDS:]],
            sources={name: -count for count, name in sources[:MOST_SOURCES]},
            participants=members.participants if update.participants else None,
            entered_at=self._time(track.entered_at),
            period=Period(self._time(track.entered_at - BEFORE), None),
            timeline=timeline,
            summary=description.summary,
            aspects=description.aspects,
            merged_from=track.merged_from,
            split_from=track.split_from,
            first_reported_at=self._time(min(first, track.first_expired_at or first)),
            total_articles=track.expired + len(story),
            source_count=len(sources),
        )

    def _description(self, update: Update, track: Track, story: Story) -> Description:
        """Name and describe a story again if it has changed enough, or lost a quoted article."""
        topic, day = track.topic, update.day
        has_lost, track.has_lost = track.has_lost, False
        has_turned_over = track.turnover >= self._parameters.turnover * len(story)
        if renewed := not topic or track.is_outdated or has_turned_over:
            track.turnover, track.centroid, track.is_outdated = 0, story.centroid, False
        if renewed or not track.names or (has_lost and not _holds(story, track.names)):
            present = track.names[0].text if track.names else ""
            track.names = names_of(story, self._describer.lexicon, present)
            track.anchors = track.anchors or anchors_of(track.names)
        quoted = map(day.entries.get, track.quoted)
        if renewed or not topic or not all(e and e.topic == track.number for e in quoted):
            name, label = track.names[0].text if track.names else "", topic.label if topic else ""
            description = self._describer.describe(story, name, label, day)
            track.quoted, track.aspects = description.quoted, description.members
            return description
        aspects = _recounted(topic.aspects, track.aspects, day) if has_lost else topic.aspects
        return Description(topic.label, topic.summary, aspects, track.aspects, track.quoted)

    def _timeline(self, now: int, track: Track) -> Timeline:
        track.forget_hours((now - self._memory) // HOUR)
        hours = range(min(track.hourly), (now - 1) // HOUR + 1)
        return Timeline(self._time(hours[0] * HOUR), list(map(track.hourly.get, hours, repeat(0))))

    def _time(self, seconds: int) -> datetime:
        return datetime.fromtimestamp(seconds, self._zone)


def _reusable(track: Track, update: Update) -> Topic | None:
    """Return the last tick's topic, unless it must be rebuilt even if its story is unchanged."""
    if not track.topic or not track.is_listed or track.is_outdated:
        return None
    had_counts = track.topic.participants is not None
    return track.topic if had_counts == bool(update.participants) else None


def _holds(story: Story, names: list[Name]) -> bool:
    """Tell whether each name is still in one of the story's articles."""
    folded = [fold(name.text) for name in names]
    return all(any(name in e.row.folded for e in reversed(story.entries)) for name in folded)


def _recounted(aspects: list[Aspect], members: list[list[int]], day: Day) -> list[Aspect]:
    return [
        replace(aspect, article_count=len(serials), article_ids=latest_ids(serials, day))
        for aspect, serials in zip(aspects, members, strict=True)
    ]
