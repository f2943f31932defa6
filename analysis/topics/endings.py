"""The topics that leave the list: they end after a while, or at once when they are taken over."""

from datetime import datetime
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from hotvent.analysis.records import Tombstone
from hotvent.analysis.snapshots import Period, Topic
from hotvent.analysis.summaries.period import AFTER
from hotvent.analysis.topics.tracker import Tracker
from hotvent.analysis.topics.tracks import Track
from hotvent.analysis.windows.identities import ALIAS_SEPARATOR


def ended_topics(now: int, tracker: Tracker, blocked: set[int], zone: ZoneInfo) -> list[Topic]:
    """Return, once, the topics whose period has ended, and those just merged or blocked."""
    ended = [
        replace(_ended(now, track, zone), merged_into=heir.id, merged_at=_time(now, zone))
        for track, heir in tracker.merges
        if track.topic
    ]
    for track in tracker.state.tracks.values():
        if not track.topic or track.seen_at == now:
            continue
        track.left_at = track.left_at or now
        is_blocked = track.story in blocked and not track.topic.blocked
        if is_blocked or (not track.has_ended and now >= track.left_at + AFTER):
            track.has_ended, track.topic = True, replace(track.topic, blocked=is_blocked)
            topic, present = _ended(now, track, zone), int((tracker.numbers == track.number).sum())
            ended.append(replace(topic, total_articles=track.expired + present))
        if track.has_ended and track.story is None:
            track.topic, track.serials, track.quoted, track.aspects = None, [], {}, []
    return ended


def redact(tracker: Tracker, withdrawals: list[Tombstone]) -> None:
    """Remove withdrawn articles from the topics as they were last listed."""
    ids = {tombstone.id for tombstone in withdrawals}

    def is_kept(article_id: str) -> bool:
        return article_id not in ids and article_id.rpartition(ALIAS_SEPARATOR)[0] not in ids

    for track in tracker.state.tracks.values() if ids else ():
        if not (topic := track.topic):
            continue
        if not all(map(is_kept, track.quoted.values())):
            summary = [sentence for sentence in topic.summary if is_kept(sentence.id)]
            terms = topic.terms if summary else []
            label = summary[0].text if summary else ""
            topic = replace(topic, label=label, terms=terms, summary=summary, aspects=[])
            track.aspects = []
        kept = list(filter(is_kept, topic.article_ids))
        count = topic.article_count - len(topic.article_ids) + len(kept)
        track.topic = replace(topic, article_ids=kept, article_count=count)


def _ended(now: int, track: Track, zone: ZoneInfo) -> Topic:
    assert track.topic
    left_at = track.left_at or now
    period = Period(track.topic.period.start, _time(min(left_at + AFTER, now), zone))
    return replace(track.topic, stage="recession", left_at=_time(left_at, zone), period=period)


def _time(seconds: int, zone: ZoneInfo) -> datetime:
    return datetime.fromtimestamp(seconds, zone)
