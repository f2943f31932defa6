"""The topics that leave the list: they end after a while, or at once when they are taken over."""

from datetime import datetime
from operator import attrgetter
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from hotvent.analysis.events.clusters import Stories
from hotvent.analysis.snapshots import Period, Topic
from hotvent.analysis.summaries.period import AFTER
from hotvent.analysis.topics.tracker import Tracker
from hotvent.analysis.topics.tracks import Track


def ended_topics(
    now: int, tracker: Tracker, stories: Stories, blocked: set[int], zone: ZoneInfo
) -> list[Topic]:
    """Return, once, the topics whose period has ended, and those just merged or blocked."""
    ended = [
        replace(_ended(now, track, zone), merged_into=heir.id, merged_at=_time(now, zone))
        for track, heir in tracker.merges
    ]
    unlisted = (track for track in tracker.with_topic.values() if track.seen_at != now)
    for track in sorted(unlisted, key=attrgetter("number")):
        assert track.topic
        track.left_at = track.left_at or now
        is_blocked = track.story in blocked and not track.topic.blocked
        if is_blocked or (not track.has_ended and now >= track.left_at + AFTER):
            track.has_ended, track.topic = True, replace(track.topic, blocked=is_blocked)
            topic = _ended(now, track, zone)
            present = len(stories.members.get(track.story or -1, ()))
            total = max(track.expired + present, topic.article_count)
            ended.append(replace(topic, total_articles=total))
        if track.has_ended and track.story is None:
            tracker.drop_topic(track)
    return ended


def _ended(now: int, track: Track, zone: ZoneInfo) -> Topic:
    assert track.topic
    left_at = track.left_at or now
    period = Period(track.topic.period.start, _time(min(left_at + AFTER, now), zone))
    return replace(track.topic, stage="recession", left_at=_time(left_at, zone), period=period)


def _time(seconds: int, zone: ZoneInfo) -> datetime:
    return datetime.fromtimestamp(seconds, zone)
