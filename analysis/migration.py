"""Opens state of format 1. Its counts, ids, backlog and alert memory are those of format 2.

The day's articles get new vectors here, and are clustered at the next tick.
"""

from collections.abc import Mapping

import msgspec
import numpy as np
from msgspec import Struct

from hotvent.analysis.events.story import Centroid
from hotvent.analysis.parts import part_of, unpack
from hotvent.analysis.records import TermRow
from hotvent.analysis.snapshots import Topic
from hotvent.analysis.terms.hot_terms import Name
from hotvent.analysis.terms.naming import anchors_of
from hotvent.analysis.topics.tracker import TrackerState
from hotvent.analysis.topics.tracks import Track
from hotvent.analysis.windows.store import WindowStore
from hotvent.config.values import HOUR

_COLUMNS = np.dtype("<i8, <i8, <i8, <i8, ?, <i4")
"""Serial, time, source, author, whether it is a copy, and the size of its vector."""


class _OldTrack(Struct):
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


class _OldParticipants(Struct):
    early: dict[str, tuple[int, int]]


class _OldLedger(Struct):
    participants: _OldParticipants


class _OldHead(Struct):
    ledger: _OldLedger
    tracks: list[_OldTrack]


def restore_format_1(parts: Mapping[str, bytes], store: WindowStore, state: TrackerState) -> None:
    head = msgspec.json.decode(part_of("head", parts) or b"", type=_OldHead)
    for article_id, (time, total) in head.ledger.participants.early.items():
        store.admission.early_counts.hold(article_id, time, total, store.state.now)
    _restore_day(parts, store)
    # A topic that left the list may name articles that a listed one has taken since.
    for number, old in enumerate(sorted(head.tracks, key=lambda track: track.seen_at), 1):
        own = list(filter(None, map(store.day.entries.get, old.serials)))
        for entry in own:
            entry.topic = number
        state.tracks[number] = _track(old, number, [entry.row.time for entry in own])
    state.next_number = len(head.tracks) + 1


def _restore_day(parts: Mapping[str, bytes], store: WindowStore) -> None:
    names = sorted(name for name in parts if name.startswith("day/"))
    runs = [unpack(parts[n], tuple[list[TermRow], bytes, bytes, bytes, bytes]) for n in names]
    columns = np.frombuffer(b"".join([run[1] for run in runs]), _COLUMNS)
    entries = store.intake.entries([row for run in runs for row in run[0]], 0, ())
    for entry, (serial, *_, is_copy, _) in zip(entries, columns.tolist(), strict=True):
        entry.serial, entry.is_copy = serial, is_copy
    store.restore_day(entries)
    store.vectorizer.weigh(entries, store.frequencies)


def _track(old: _OldTrack, number: int, times: list[int]) -> Track:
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
