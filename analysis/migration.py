"""Opens state of format 1. Its counts, ids, backlog and alert memory are those of format 2.

The day's articles get new vectors here, and are clustered at the next tick.
"""

from collections.abc import Mapping

import msgspec
import numpy as np
from msgspec import Struct

from hotvent.analysis.parts import part_of, unpack
from hotvent.analysis.records import TermRow
from hotvent.analysis.snapshots import Topic
from hotvent.analysis.terms.naming import anchors_of
from hotvent.analysis.terms.standing import Name
from hotvent.analysis.topics.tracker import Tracker
from hotvent.analysis.topics.tracks import Centroid, Track
from hotvent.analysis.windows.day import COLUMNS
from hotvent.analysis.windows.memory import Memory
from hotvent.config.values import HOUR


class _Track(Struct):
    id: str
    entered_at: int
    seen_at: int
    left_at: int | None
    serials: list[int]
    centroid: Centroid
    hourly: dict[int, int]
    names: list[Name]
    merged_from: list[str]
    split_from: str | None
    topic: Topic | None


class _Participants(Struct):
    early: dict[str, tuple[int, int]]


class _Ledger(Struct):
    participants: _Participants


class _Head(Struct):
    ledger: _Ledger
    tracks: list[_Track]


def restore_format_1(parts: Mapping[str, bytes], memory: Memory, tracker: Tracker) -> None:
    head = msgspec.json.decode(part_of("head", parts) or b"", type=_Head)
    for article_id, (time, total) in head.ledger.participants.early.items():
        memory.early_counts.hold(article_id, time, total, memory.ledger.now)
    _restore_day(parts, memory)
    columns = memory.day.articles.columns
    tracker.numbers = np.zeros(len(columns), np.int64)
    # A topic that left the list may name articles that a listed one has taken since.
    for number, old in enumerate(sorted(head.tracks, key=lambda track: track.seen_at), 1):
        own = np.isin(columns["serial"], old.serials)
        tracker.numbers[own] = number
        tracker.state.tracks[number] = _track(old, number, columns["time"][own].tolist())
    tracker.state.next_number = len(head.tracks) + 1


def _restore_day(parts: Mapping[str, bytes], memory: Memory) -> None:
    names = sorted(name for name in parts if name.startswith("day/"))
    runs = [unpack(parts[n], tuple[list[TermRow], bytes, bytes, bytes, bytes]) for n in names]
    stored = np.frombuffer(b"".join([run[1] for run in runs]), COLUMNS)
    articles = memory.intake.prepare([row for run in runs for row in run[0]], 0)
    articles.columns["serial"], articles.columns["is_copy"] = stored["serial"], stored["is_copy"]
    for entry, serial in zip(articles.entries, stored["serial"].tolist(), strict=True):
        entry.serial = serial
    memory.restore_day(articles)


def _track(old: _Track, number: int, times: list[int]) -> Track:
    """Format 1 knows the articles that have left the day only by their hour."""
    first_hour = min(times) // HOUR if times else max(old.hourly, default=0) + 1
    expired = {hour: count for hour, count in old.hourly.items() if hour < first_hour}
    quoted = [sentence.id for sentence in old.topic.summary] if old.topic else []
    return Track(
        old.id,
        number,
        old.entered_at,
        old.seen_at,
        old.left_at,
        has_ended=not old.topic,
        anchors=anchors_of(old.names),
        centroid=old.centroid,
        expired=sum(expired.values()),
        expired_by_hour=expired,
        first_expired_at=min(expired) * HOUR if expired else None,
        hourly=old.hourly,
        names=old.names,
        quoted=dict(enumerate(quoted, -len(quoted))),
        merged_from=old.merged_from,
        split_from=old.split_from,
        topic=old.topic,
    )
