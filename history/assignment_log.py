"""Divides a log of assignments and withdrawals among its ticks. Its entries name no tick."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from itertools import takewhile

from msgspec.structs import replace

from hotvent.analysis.records import Tombstone
from hotvent.analysis.snapshots import Assignment, Tick

Entry = Assignment | Tombstone


class AssignmentLog:
    """A tick's entries are in order of arrival, so they end with the last article that it brought.

    A tick that brought none takes entries until one disagrees with its list of topics.
    """

    def __init__(self) -> None:
        self._waiting: list[Entry] = []
        self._previous = datetime.min.replace(tzinfo=UTC)

    def fill(self, tick: Tick, log: Iterator[Entry], is_last: bool = False) -> Tick:
        """Return the next tick with its entries. The last tick takes all that are left."""
        entries = self._waiting
        if is_last:
            entries += log
        while not (entries and _is_from(tick.at, entries[-1])) and (entry := next(log, None)):
            entries.append(entry)
        count = len(entries) if is_last else self._count(tick, entries)
        own, self._waiting, self._previous = entries[:count], entries[count:], tick.at
        return replace(
            tick,
            assignments=[entry for entry in own if isinstance(entry, Assignment)],
            withdrawals=[entry for entry in own if isinstance(entry, Tombstone)],
        )

    def _count(self, tick: Tick, entries: list[Entry]) -> int:
        due = list(takewhile(lambda entry: not _is_from(tick.at, entry), entries))
        first_places = {entry.id: place for place, entry in reversed(list(enumerate(due)))}
        if new := [n for n in first_places.values() if _is_from(self._previous, due[n])]:
            return max(new) + 1
        agrees = _agreement(tick)
        # A tick tells of an article once.
        others = (n for n, one in enumerate(due) if first_places[one.id] < n or not agrees(one))
        return next(others, len(due))


def _is_from(at: datetime, entry: Entry) -> bool:
    """A tombstone's date says little: it may be a bare day, or the time at which it was sent."""
    return isinstance(entry, Assignment) and entry.published_at >= at


def _agreement(tick: Tick) -> Callable[[Entry], bool]:
    topics = tick.topics.topics
    topic_of = {article_id: topic.id for topic in topics for article_id in topic.article_ids}
    named_in_full = {topic.id for topic in topics if topic.article_count <= len(topic.article_ids)}

    def agrees(entry: Entry) -> bool:
        if isinstance(entry, Tombstone):
            return entry.id not in topic_of
        if entry.id in topic_of:
            return entry.topic_id == topic_of[entry.id]
        return entry.topic_id not in named_in_full

    return agrees
