"""Ticks from the files that `hotvent replay` or `hotvent record` wrote."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec.json import Decoder

from hotvent.analysis.records import Tombstone
from hotvent.analysis.snapshots import Alert, Assignment, HotTerms, HotTopics, Tick
from hotvent.config.errors import HotventError
from hotvent.history.assignment_log import AssignmentLog, Entry

T = TypeVar("T")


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


def _with_log(ticks: Iterator[Tick], entries: Iterator[Entry]) -> Iterator[Tick]:
    log, tick = AssignmentLog(), next(ticks, None)
    while tick:
        following = next(ticks, None)
        yield log.fill(tick, entries, is_last=not following)
        tick = following


def _entry(line: bytes) -> Entry:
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
