"""The segmenting agent: input records to batches of rows. It keeps no state."""

import asyncio
import time
from collections.abc import Iterator
from typing import Any

import msgspec
import structlog

from hotvent.agents.driver import Cursor, Fetch
from hotvent.agents.metrics import RECORDS
from hotvent.agents.outlet import Outlet
from hotvent.agents.timeline import LEAD
from hotvent.agents.vitals import SEGMENTING, Vitals
from hotvent.analysis.records import Record, Row, TermRow
from hotvent.analysis.segmenter import Segmenter
from hotvent.config.settings import Settings
from hotvent.streams.decoding import BadRecord, Decoder
from hotvent.streams.kafka.arrivals import arrival_of, receive
from hotvent.streams.kafka.messages import Batch, Entry
from hotvent.streams.kafka.publishing import Outgoing
from hotvent.streams.kafka.reading import Message
from hotvent.streams.kafka.topic_ids import TopicWatch
from hotvent.streams.kafka.topics import Topics

_BATCH_BYTES = 2**19
_COMMIT_SECONDS = 3
_log = structlog.get_logger()


class SegmentingAgent:
    """Starts each lane where the window agent has it, so no crash or expiry can lose its place."""

    def __init__(self, settings: Settings, app: Any, vitals: Vitals, watch: TopicWatch) -> None:
        self._watch, self._ids = watch, {name: watch.ids[name] for name in Topics(settings).inputs}
        self._app, self._vitals, self._topics = app, vitals, Topics(settings)
        self._decoder, self._segmenter = Decoder(settings), Segmenter(settings)
        self._outlet = Outlet(app, settings)
        self._first_offsets: dict[str, int] = {}
        self._committed_at = 0.0

    def may_read(self, cursor: Cursor) -> bool:
        """Hold a lane back while it is far ahead of the other lanes, or of the window agent."""
        progress = self._vitals.progress
        received = progress.offsets.get(cursor.lane, self._first_offsets.get(cursor.lane, 0))
        return cursor.lane not in progress.ahead and (cursor.offset or 0) < received + LEAD

    async def handle(self, fetches: list[Fetch]) -> None:
        now = time.time()
        await self._confirm_topics()
        fetches = [fetch for fetch in fetches if not fetch.cursor.revoked]
        batches: list[Batch] = []
        rejects: list[tuple[Message, Exception]] = []
        ends = [await self._next_offset(fetch) for fetch in fetches]
        for fetch in fetches:
            if fetch.cursor.offset is not None:
                batches += self._batches(fetch, self._entries(fetch.records, rejects, now), now)
        await self._outlet.reject(rejects)  # first: once the rows are there, nobody comes back
        encode = msgspec.msgpack.encode
        await self._outlet.deliver(Outgoing(self._topics.rows, None, encode(b)) for b in batches)
        for fetch, end in zip(fetches, ends, strict=True):
            fetch.cursor.offset, fetch.cursor.busy = end, False
            self._vitals.beat(SEGMENTING)
        await self._show_lag()

    async def _confirm_topics(self) -> None:
        """Wait until the broker confirms that the fetches came from the topics that we know."""
        rounds = 0
        while missing := await asyncio.to_thread(self._watch.unconfirmed):
            if (rounds := rounds + 1) == 10:
                _log.error("topics are missing or out of reach; waiting", topics=missing)
            self._vitals.excuse()
            await asyncio.sleep(0.3)

    async def _next_offset(self, fetch: Fetch) -> int:
        cursor, progress = fetch.cursor, self._vitals.progress
        if cursor.offset is not None and cursor.lane not in progress.broken:
            return fetch.end
        if (offset := progress.offsets_in(self._ids).get(cursor.lane)) is None:
            offset = (await self._app.consumer.earliest_offsets(cursor.place))[cursor.place]
            self._first_offsets[cursor.lane] = offset
        return int(offset)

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
        counts = {name: self._app.consumer.partition_counts[name] for name in self._topics.inputs}
        start, size = fetch.cursor.offset or 0, 0
        batch = Batch(
            lane=fetch.cursor.lane,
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
        batch.end, batch.idle_at = fetch.end, fetch.idle_at
        yield batch

    async def _show_lag(self) -> None:
        """Commit now and then, only so that Kafka's own tools show the lag."""
        if time.monotonic() > self._committed_at + _COMMIT_SECONDS:
            self._committed_at, consumer = time.monotonic(), self._app.consumer
            ours = [c for c in consumer.cursors if c.place.topic in self._topics.inputs]
            await consumer.commit_cursors([cursor for cursor in ours if cursor.offset is not None])


def _size_of(row: Row) -> int:
    """Return roughly the bytes that a row takes: never much less."""
    if not isinstance(row, TermRow):
        return 100 + 3 * len(row.id)
    texts = (row.id, row.headline, row.lead, row.source, row.url)
    return 200 + len(row.tokens) + 3 * sum(map(len, texts))
