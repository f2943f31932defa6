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

from hotvent.agents.driver import Member
from hotvent.agents.metrics import RECORDS
from hotvent.agents.outlet import Outlet
from hotvent.agents.positions import Fetch, GapReader, Position
from hotvent.agents.progress import ProgressFollower
from hotvent.agents.timeline import LEAD
from hotvent.agents.vitals import SEGMENTING, Vitals
from hotvent.analysis.records import Record, Row, TermRow
from hotvent.analysis.segmenter import Segmenter
from hotvent.config.settings import Settings
from hotvent.streams.decoding import BadRecord, Decoder
from hotvent.streams.kafka.arrivals import arrival_of, receive
from hotvent.streams.kafka.messages import Batch, Entry, lane_of
from hotvent.streams.kafka.publishing import Outgoing
from hotvent.streams.kafka.reading import Message
from hotvent.streams.kafka.topic_ids import TopicWatch
from hotvent.streams.kafka.topics import Topics

_BATCH_BYTES = 2**19
_COMMIT_SECONDS = 3
_log = structlog.get_logger()


class SegmentingAgent:
    """Starts each lane where the window agent has it, so no crash or expiry can lose its place."""

    def __init__(
        self,
        settings: Settings,
        app: Any,
        member: Member,
        outlet: Outlet,
        vitals: Vitals,
        progress: ProgressFollower,
        watch: TopicWatch,
    ) -> None:
        self._app, self._member, self._outlet, self._vitals = app, member, outlet, vitals
        self._progress, self._watch, self._topics = progress, watch, Topics(settings)
        self._ids = {name: watch.ids[name] for name in self._topics.inputs}
        self._decoder, self._segmenter = Decoder(settings), Segmenter(settings)
        self._gaps, self._turn = GapReader(settings), asyncio.Lock()
        self._committed_at = 0.0
        self.assign([])

    async def starts(self, partitions: list[TopicPartition]) -> dict[TopicPartition, int]:
        received = self._progress.latest.offsets_in(self._ids)
        earliest = await self._app.consumer.earliest_offsets(*partitions)
        return {place: received.get(lane_of(*place), earliest[place]) for place in partitions}

    def assign(self, positions: list[Position]) -> None:
        self._positions = {position.partition: position for position in positions}
        self._first_offsets = {position: position.offset for position in positions}
        self._paused: set[TopicPartition] = set()
        self._behind_at: dict[Position, int] = {}

    def keep_in_step(self) -> None:
        """Pause a lane while it is far ahead of the other lanes, or of the window agent."""
        progress, ahead = self._progress.latest, set()
        for position, first in self._first_offsets.items():
            received = progress.offsets.get(position.lane, first)
            if position.lane in progress.ahead or position.offset >= received + LEAD:
                ahead.add(position.partition)
        self._app.consumer.pause_partitions({TP(*place) for place in ahead})
        self._app.consumer.resume_partitions({TP(*place) for place in self._paused - ahead})
        self._paused = ahead

    async def take(self, messages: list[Message]) -> None:
        async with self._turn:
            lanes = defaultdict[Position, list[Message]](list)
            for message in messages:
                if position := self._positions.get((message.topic, message.partition)):
                    lanes[position].append(message)
            while due := [p for p in lanes if not p.revoked and p.offset <= lanes[p][-1].offset]:
                await self._forward([await self._gaps.next(p, lanes[p]) for p in due])

    async def probed(self) -> None:
        """Tell of every lane, idle or not. Fetch for one that Faust has left short of its end."""
        async with self._turn:
            fetches, progress = [], self._progress.latest
            behind_at, self._behind_at = self._behind_at, {}
            for position in self._positions.values():
                if position.lane in progress.broken:
                    position.offset = progress.offsets_in(self._ids)[position.lane]
                fetches.append(Fetch(position, [], position.offset))
                if position.probed_at and position.offset != position.end:
                    self._behind_at[position] = position.offset
            for index, (position, _, offset) in enumerate(fetches):
                starved = behind_at.get(position) == self._behind_at.get(position) == offset
                if starved and position.partition not in self._paused:
                    fetches[index] = await self._gaps.read(position)
            if fetches:
                await self._forward(fetches)
        await self._show_lag()

    async def _forward(self, fetches: list[Fetch]) -> None:
        now = time.time()
        await self._confirm_topics()
        batches: list[Batch] = []
        rejects: list[tuple[Message, Exception]] = []
        for fetch in fetches:
            if not fetch.position.revoked:
                batches += self._batches(fetch, self._entries(fetch.records, rejects, now), now)
        await self._outlet.reject(rejects)  # first: once the rows are there, nobody comes back
        encode = msgspec.msgpack.encode
        await self._outlet.deliver(Outgoing(self._topics.rows, None, encode(b)) for b in batches)
        for position, _, end in fetches:
            position.offset = end
            if not position.revoked:
                self._vitals.beat(SEGMENTING)

    async def _confirm_topics(self) -> None:
        """Wait until the broker confirms that the fetches came from the topics that we know."""
        rounds = 0
        while missing := await asyncio.to_thread(self._watch.unconfirmed):
            if (rounds := rounds + 1) == 10:
                _log.error("topics are missing or out of reach; waiting", topics=missing)
            self._vitals.excuse()
            await asyncio.sleep(0.3)

    def _entries(
        self, messages: list[Message], rejects: list[tuple[Message, Exception]], now: float
    ) -> list[Entry]:
        entries: list[Entry] = []
        records: list[Record] = []
        for message in messages:
            arrival = arrival_of(message.timestamp, now)
            try:
                record, sets_clock = receive(self._decoder, message.key, message.value, arrival)
            except BadRecord as error:
                rejects.append((message, error))
            else:
                records.append(record)
                entries.append(Entry(message.offset, arrival, sets_clock))
        for entry, row in zip(entries, self._segmenter.rows(records), strict=True):
            entry.row = row
        RECORDS.inc(len(messages))
        return entries

    def _batches(self, fetch: Fetch, entries: list[Entry], now: float) -> Iterator[Batch]:
        """Split a fetch so that each batch fits in a Kafka record."""
        counts = {name: self._watch.partitions[name] for name in self._topics.inputs}
        position, start, size = fetch.position, fetch.position.offset, 0
        batch = Batch(
            lane=position.lane,
            start=start,
            end=start,
            read_at=now,
            partitions=counts,
            topic_ids=self._ids,
            stamped_ahead=any(arrival_of(record.timestamp) > now for record in fetch.records),
        )
        for entry in entries:
            if size > _BATCH_BYTES:
                batch.end = entry.offset
                yield batch
                batch, size = msgspec.structs.replace(batch, start=entry.offset, entries=[]), 0
            batch.entries.append(entry)
            size += _size_of(entry.row)
        batch.end, batch.idle_at = fetch.end, position.probed_at if fetch.end >= position.end else 0
        yield batch

    async def _show_lag(self) -> None:
        """Commit now and then, only so that Kafka's own tools show the lag."""
        if self._positions and time.monotonic() > self._committed_at + _COMMIT_SECONDS:
            self._committed_at = time.monotonic()
            await self._member.commit({place: p.offset for place, p in self._positions.items()})


def _size_of(row: Row) -> int:
    """Return roughly the bytes that a row takes: never much less."""
    if not isinstance(row, TermRow):
        return 100 + 3 * len(row.id)
    texts = (row.id, row.headline, row.lead, row.source, row.url)
    return 200 + len(row.tokens) + 3 * sum(map(len, texts))
