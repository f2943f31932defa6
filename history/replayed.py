"""Ticks from the files that `hotvent replay` or `hotvent record` wrote."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from itertools import takewhile
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec.json import Decoder
from msgspec.structs import replace

from hotvent.analysis.records import Tombstone
from hotvent.analysis.snapshots import Alert, Assignment, HotTerms, HotTopics, Tick
from hotvent.config.errors import HotventError

T = TypeVar("T")
_Entry = Assignment | Tombstone


def read_ticks(folder: Path) -> Iterator[Tick]:
    """Return the ticks in order. A missing file is an error at once, a bad line when it is met.

    A folder that was written before there were assignments has none.
    """
    names = "hot-terms", "hot-topics", "alerts", "assignments"
    terms, topics, alerts, assignments = (folder / f"{name}.jsonl" for name in names)
    for path in (terms, topics, alerts):
        if not path.is_file():
            raise HotventError(
                f"there is no {path}; `hotvent replay FILE --out {folder}` writes it"
            )
    ticks = _joined(
        _read(terms, Decoder(HotTerms).decode),
        _read(topics, Decoder(HotTopics).decode),
        _read(alerts, Decoder(Alert).decode),
    )
    return _with_log(ticks, _read(assignments, _entry)) if assignments.is_file() else ticks


def _with_log(ticks: Iterator[Tick], entries: Iterator[_Entry]) -> Iterator[Tick]:
    log, tick = _AssignmentLog(), next(ticks, None)
    while tick:
        following = next(ticks, None)
        yield log.fill(tick, entries, is_last=not following)
        tick = following


def _entry(line: bytes) -> _Entry:
    fields = msgspec.json.decode(line, type=dict[str, object])
    if "withdrawn_at" in fields:
        return msgspec.convert(fields, Tombstone)
    return msgspec.convert(fields, Assignment)


def _joined(
    all_terms: Iterator[HotTerms], all_topics: Iterator[HotTopics], all_alerts: Iterator[Alert]
) -> Iterator[Tick]:
    alerts = defaultdict[datetime, list[Alert]](list)
    for alert in all_alerts:
        alerts[alert.at].append(alert)
    topics = next(all_topics, None)
    for terms in all_terms:
        # What `record` wrote may repeat a snapshot, or lack the other half of one.
        while topics and topics.at < terms.at:
            topics = next(all_topics, None)
        if topics and topics.at == terms.at:
            yield Tick(terms, topics, alerts.get(terms.at, []))


def _read(path: Path, decode: Callable[[bytes], T]) -> Iterator[T]:
    with path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    yield decode(line)
            except (msgspec.DecodeError, UnicodeDecodeError) as error:
                raise HotventError(f"{path}:{number}: {error}; replay again to mend it") from None


class _AssignmentLog:
    """Divides the lines of `assignments.jsonl`, which name no tick, among the ticks.

    A tick's entries are in order of arrival, so they end with its last new article. A tick with no
    new article takes entries until one contradicts its list of topics.
    """

    def __init__(self) -> None:
        self._waiting: list[_Entry] = []
        self._previous = datetime.min.replace(tzinfo=UTC)

    def fill(self, tick: Tick, log: Iterator[_Entry], is_last: bool = False) -> Tick:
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

    def _count(self, tick: Tick, entries: list[_Entry]) -> int:
        due = list(takewhile(lambda entry: not _is_from(tick.at, entry), entries))
        first_places = {entry.id: place for place, entry in reversed(list(enumerate(due)))}
        if new := [n for n in first_places.values() if _is_from(self._previous, due[n])]:
            return max(new) + 1
        agrees = _agreement(tick)
        # A tick has at most one entry for an article.
        others = (n for n, one in enumerate(due) if first_places[one.id] < n or not agrees(one))
        return next(others, len(due))


def _is_from(at: datetime, entry: _Entry) -> bool:
    """Tombstones never count: their date may be a bare day, or the time of sending."""
    return isinstance(entry, Assignment) and entry.published_at >= at


def _agreement(tick: Tick) -> Callable[[_Entry], bool]:
    topics = tick.topics.topics
    topic_of = {article_id: topic.id for topic in topics for article_id in topic.article_ids}
    named_in_full = {topic.id for topic in topics if topic.article_count <= len(topic.article_ids)}

    def agrees(entry: _Entry) -> bool:
        if isinstance(entry, Tombstone):
            return entry.id not in topic_of
        if entry.id in topic_of:
            return entry.topic_id == topic_of[entry.id]
        return entry.topic_id not in named_in_full

    return agrees
