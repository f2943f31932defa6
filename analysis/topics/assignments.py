"""One record for each article that came, got a count or moved to another topic."""

from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np

from hotvent.analysis.arrays import Ints
from hotvent.analysis.records import TermRow
from hotvent.analysis.segmenter import LEAD_CHARACTERS
from hotvent.analysis.snapshots import Assignment
from hotvent.analysis.topics.tracker import Tracker
from hotvent.analysis.windows.memory import Update


def assignments_of(
    update: Update, tracker: Tracker, numbers_before: Ints, first_new: int, zone: ZoneInfo
) -> list[Assignment]:
    """`first_new` is the lowest serial that has not been published."""
    numbers, day = np.maximum(tracker.numbers, 0), update.day
    changed = numbers != np.maximum(update.carried(numbers_before, 0), 0)
    changed[update.recounted] = True
    changed[day.serials.searchsorted(first_new) :] = True
    places, tracks = changed.nonzero()[0], tracker.state.tracks
    assignments = [_assignment(row, row.participants, None, zone) for row in update.overdue]
    for place, number in zip(places.tolist(), numbers.take(places).tolist(), strict=True):
        row, topic_id = day.entries[place].row, tracks[number].id if number else None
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
