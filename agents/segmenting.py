"""The segmenting agent: input records to batches of rows. It keeps no state."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import msgspec
import structlog
from aiokafka import TopicPartition
from faust.types import TP

from hotvent.agents.metrics import RECORDS
from hotvent.agents.positions import Fetch, GapReader, Position
from hotvent.agents.tasks import TaskContext
from hotvent.agents.watchdog import SEGMENTING
from hotvent.streams.kafka.arrivals import arrival_of
from hotvent.streams.kafka.messages import BATCH_BYTES, Batch, SegmentedRecord, partition_name
from hotvent.streams.kafka.processing.aligner import MAX_LEAD
from hotvent.streams.kafka.processing.entries import EntryMaker, Rejects
from hotvent.streams.kafka.progress import ProgressFollower
from hotvent.streams.kafka.publishing import Outgoing
from hotvent.streams.kafka.reading import Message
from hotvent.streams.kafka.topic_ids import TopicWatch
from hotvent.streams.kafka.topics import Topics

_COMMIT_SECONDS = 3
_log = structlog.get_logger()


class SegmentingAgent:
    """Starts each partition at the aligner's offset, so no crash or expiry can lose its place."""

    def __init__(
        self, context: TaskContext, app: Any, progress: ProgressFollower, watch: TopicWatch
    ) -> None:
        settings, self._app = context.settings, app
        self._member, self._producer = context.member, context.producer
        self._watchdog, self._progress, self._watch = context.watchdog, progress, watch
        self._topics, self._maker = Topics(settings), EntryMaker(settings, context.channels)
        self._ids = {name: watch.ids[name] for name in self._topics.inputs}
        self._gaps, self._turn = GapReader(settings), asyncio.Lock()
        self._committed_at = 0.0
        self.assign([])

    async def starts(self, partitions: list[TopicPartition]) -> dict[TopicPartition, int]:
        received = self._progress.latest.offsets_in(self._ids)
        earliest = await self._app.consumer.earliest_offsets(*partitions)
        return {
            place: received.get(partition_name(*place), earliest[place]) for place in partitions
        }

    def assign(self, positions: list[Position]) -> None:
        self._positions = {position.partition: position for position in positions}
        self._first_offsets = {position: position.offset for position in positions}
        self._paused: set[TopicPartition] = set()
        self._behind_at: dict[Position, int] = {}

    def pause_leaders(self) -> None:
        """Pause a partition while it is far ahead of the others, or of the aligner."""
        progress, ahead = self._progress.latest, set()
        for position, first in self._first_offsets.items():
            received = progress.offsets.get(position.name, first)
            if position.name in progress.ahead or position.offset >= received + MAX_LEAD:
                ahead.add(position.partition)
        self._app.consumer.pause_partitions({TP(*place) for place in ahead})
        self._app.consumer.resume_partitions({TP(*place) for place in self._paused - ahead})
        self._paused = ahead

    async def take(self, messages: list[Message]) -> None:
        async with self._turn:
            partitions = defaultdict[Position, list[Message]](list)
            for message in messages:
                if position := self._positions.get((message.topic, message.partition)):
                    partitions[position].append(message)
            while due := [
                p for p in partitions if not p.revoked and p.offset <= partitions[p][-1].offset
            ]:
                await self._forward([await self._gaps.next(p, partitions[p]) for p in due])

    async def probed(self) -> None:
        """Send a batch for every partition, idle or not. Fetch for one that Faust has starved."""
        async with self._turn:
            fetches, progress = [], self._progress.latest
            behind_at, self._behind_at = self._behind_at, {}
            for position in self._positions.values():
                if position.name in progress.broken:
                    position.offset = progress.offsets_in(self._ids)[position.name]
                fetches.append(Fetch(position, [], position.offset))
                if position.probed_at and position.offset != position.end:
                    self._behind_at[position] = position.offset
            for index, (position, _, offset) in enumerate(fetches):
                starved = behind_at.get(position) == self._behind_at.get(position) == offset
                if starved and position.partition not in self._paused:
                    fetches[index] = await self._gaps.read(position)
            if fetches:
                await self._forward(fetches)
        await self._commit()

    async def _forward(self, fetches: list[Fetch]) -> None:
        now = time.time()
        await self._confirm_topics()
        batches: list[Batch] = []
        rejects: Rejects = []
        for fetch in fetches:
            if not fetch.position.revoked:
                entries = self._maker.entries(fetch.records, rejects, now)
                batches += self._batches(fetch, entries, now)
                RECORDS.inc(len(fetch.records))
        await self._producer.reject(rejects)  # first: once the rows are there, nobody comes back
        encode = msgspec.msgpack.encode
        await self._producer.deliver(Outgoing(self._topics.rows, None, encode(b)) for b in batches)
        for position, _, end in fetches:
            position.offset = end
            if not position.revoked:
                self._watchdog.beat(SEGMENTING)

    async def _confirm_topics(self) -> None:
        """Wait until the broker confirms that the fetches came from the topics that we know."""
        rounds = 0
        while missing := await asyncio.to_thread(self._watch.unconfirmed):
            if (rounds := rounds + 1) == 10:
                _log.error("topics are missing or out of reach; waiting", topics=missing)
            self._watchdog.reset()
            await asyncio.sleep(0.3)

    def _batches(self, fetch: Fetch, entries: list[SegmentedRecord], now: float) -> Iterator[Batch]:
        """Split a fetch so that each batch fits in a Kafka record."""
        counts = {name: self._watch.partitions[name] for name in self._topics.inputs}
        position, start, size = fetch.position, fetch.position.offset, 0
        batch = Batch(
            partition=position.name,
            start=start,
            end=start,
            read_at=now,
            partitions=counts,
            topic_ids=self._ids,
            stamped_ahead=any(arrival_of(record.timestamp) > now for record in fetch.records),
        )
        for entry in entries:
            if size > BATCH_BYTES:
                batch.end = entry.offset
                yield batch
                batch, size = msgspec.structs.replace(batch, start=entry.offset, entries=[]), 0
            batch.entries.append(entry)
            size += entry.size
        batch.end, batch.idle_at = fetch.end, position.probed_at if fetch.end >= position.end else 0
        yield batch

    async def _commit(self) -> None:
        """Commit now and then, only so that Kafka's own tools show the lag."""
        if self._positions and time.monotonic() > self._committed_at + _COMMIT_SECONDS:
            self._committed_at = time.monotonic()
            await self._member.commit({place: p.offset for place, p in self._positions.items()})
