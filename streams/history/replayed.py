"""Ticks from the files that `hotvent replay` or `hotvent record` wrote."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import TypeVar

import msgspec

from hotvent.analysis.snapshots import Alert, HotTerms, HotTopics, Tick
from hotvent.config.errors import HotventError
from hotvent.streams.files.writing import Outputs

T = TypeVar("T")


def read_ticks(folder: Path) -> Iterator[Tick]:
    """Return the ticks in order. A missing file is an error at once, a bad line when it is met."""
    terms, topics, alerts = Outputs(folder).paths.values()
    for path in (terms, topics, alerts):
        if not path.is_file():
            raise HotventError(
                f"there is no {path}; `hotvent replay FILE --out {folder}` writes it"
            )
    return _joined(_read(terms, HotTerms), _read(topics, HotTopics), _read(alerts, Alert))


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


def _read(path: Path, kind: type[T]) -> Iterator[T]:
    with path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    yield msgspec.json.decode(line, type=kind)
            except (msgspec.DecodeError, UnicodeDecodeError) as error:
                raise HotventError(f"{path}:{number}: {error}; replay again to mend it") from None
