"""One record for each article that came, got a count or moved to another topic."""

from datetime import datetime
from zoneinfo import ZoneInfo

from hotvent.analysis.records import TermRow
from hotvent.analysis.segmenter import LEAD_CHARACTERS
from hotvent.analysis.snapshots import Assignment
from hotvent.analysis.topics.tracker import Tracker
from hotvent.analysis.windows.entries import serial_of
from hotvent.analysis.windows.store import Update


def assignments_of(
    update: Update, tracker: Tracker, first_new: int, zone: ZoneInfo
) -> list[Assignment]:
    """`first_new` is the lowest serial that has not been published."""
    moved = (e for e, before in tracker.moved.items() if max(before, 0) != max(e.topic, 0))
    assignments = [_assignment(row, row.participants, None, zone) for row in update.overdue]
    for entry in sorted({*moved, *update.recounted, *update.day.since(first_new)}, key=serial_of):
        row, topic_id = entry.row, tracker.state.tracks[entry.topic].id if entry.topic > 0 else None
        assignments.append(_assignment(row, update.participants.total(row.id), topic_id, zone))
    return assignments


def _assignment(
    row: TermRow, participants: int | None, topic_id: str | None, zone: ZoneInfo
) -> Assignment:
    return Assignment(
        id=row.id,
        title=row.headline,
        lead=row.lead[:LEAD_CHARACTERS],
        source=row.source,
        author=row.author,
        url=row.url,
        published_at=datetime.fromtimestamp(row.time, zone),
        participants=participants,
        topic_id=topic_id,
    )
