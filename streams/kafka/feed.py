"""The output topics, read back as ticks."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import NamedTuple

from msgspec.json import decode

from hotvent.analysis.snapshots import Alert, HotTerms, HotTopics, Tick, channel_of
from hotvent.config.channels import WHOLE_STREAM
from hotvent.config.settings import Settings
from hotvent.streams.kafka.assignments import AssignmentFeed
from hotvent.streams.kafka.messages import ASSIGNMENTS_HEADER
from hotvent.streams.kafka.reading import Reader, reading
from hotvent.streams.kafka.topic_ids import topic_ids
from hotvent.streams.kafka.topics import Topics, ensure_topics

_ASSIGNMENTS_PER_POLL = 20_000


class FeedPosition(NamedTuple):
    """A place in the feed. Its `origin` changes if the topics are made anew."""

    origin: str = ""
    offset: int = 0
    assignments_origin: str = ""
    assignments_offset: int = 0


class Feed:
    """Gives the published ticks from the oldest on, then each new one.

    After a crash or a rebuild, ticks come again: the later one with the same `at` stands.
    """

    def __init__(
        self,
        leading: Reader,
        others: Reader,
        assigned: Reader,
        topics: Topics,
        position: FeedPosition,
    ) -> None:
        self._assignments = AssignmentFeed(assigned, position.assignments_offset)
        self._leading, self._others, self._topics = leading, others, topics
        self.position = position
        """Where a later feed can carry on, once the ticks given so far are safe."""
        leading.seek(dict.fromkeys(leading.partitions, position.offset))
        self._history = leading.ends()
        self._terms: dict[bytes | None, bytes | None] = {}
        self._alerts: defaultdict[datetime, dict[bytes | None, Alert]] = defaultdict(dict)

    @property
    def caught_up(self) -> bool:
        """Whether all that had been published when the feed was opened has been given."""
        return self._leading.reached(self._history)

    def poll(self, seconds: float = 0.5) -> list[Tick]:
        """Return the next ticks as soon as there are any, or none after `seconds`."""
        if not (messages := self._leading.poll(seconds)):
            self._leading.ends(patience=5)  # tells a quiet topic from a lost broker
            return []
        self._read_others()  # a tick's topics are written last, so the rest of it is there
        ticks, assignments = [], 0
        for message in messages:
            if message.value and (terms := self._terms.get(message.key)):
                topics = decode(message.value, type=HotTopics)
                alerts = list(self._alerts.get(topics.at, {}).values())
                tick = Tick(decode(terms, type=HotTerms), topics, alerts)
                end = int(dict(message.headers).get(ASSIGNMENTS_HEADER) or 0)
                ticks.append(self._assignments.fill(tick, end))
                if (
                    assignments := assignments + len(ticks[-1].assignments)
                ) > _ASSIGNMENTS_PER_POLL:
                    self._leading.seek(dict.fromkeys(self._leading.partitions, message.offset + 1))
                    break
        self.position = self.position._replace(
            offset=message.offset + 1, assignments_offset=self._assignments.offset
        )
        if ticks and self._leading.reached(self._leading.ends()):
            self._forget(message.key or b"", ticks[-1].at)
        return ticks

    def _read_others(self) -> None:
        for message in self._others.drain():
            if message.topic == self._topics.hot_terms:
                self._terms[message.key] = message.value
            elif message.value:
                alert = decode(message.value, type=Alert)
                if channel_of(alert) == self._topics.channel:
                    self._alerts[alert.at][message.key] = alert
            else:  # taken back by a rebuild
                for alerts in self._alerts.values():
                    alerts.pop(message.key, None)

    def _forget(self, last_key: bytes, last: datetime) -> None:
        self._terms = {key: terms for key, terms in self._terms.items() if key and key > last_key}
        for at in [at for at in self._alerts if at <= last]:
            del self._alerts[at]


@contextmanager
def following(
    settings: Settings, position: FeedPosition | None = None, channel: str = WHOLE_STREAM
) -> Iterator[Feed]:
    """Open a channel's `Feed`. It blocks, belongs to one thread, and raises `KafkaFailure`."""
    topics = Topics(settings, channel)
    ensure_topics(settings, topics.outputs)
    ids = topic_ids(settings, [topics.hot_topics, topics.assignments])
    if position is None or position.origin != ids[topics.hot_topics]:
        position = FeedPosition(ids[topics.hot_topics])
    if position.assignments_origin != ids[topics.assignments]:
        position = FeedPosition(position.origin, position.offset, ids[topics.assignments])
    with (
        reading(settings, topics.hot_topics) as leading,
        reading(settings, topics.hot_terms, topics.alerts) as others,
        reading(settings, topics.assignments) as assigned,
    ):
        yield Feed(leading, others, assigned, topics, position)
