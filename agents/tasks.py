"""The ranking agent's work on one partition of the rows topic. One worker at a time holds it."""

import asyncio
import math
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

import msgspec
import structlog

from hotvent.agents.checkpoints import Checkpoints
from hotvent.agents.driver import Member
from hotvent.agents.metrics import CHECKPOINT_SECONDS, RANKING_SECONDS, tick_seconds
from hotvent.agents.positions import Delivered, GapReader, Position
from hotvent.agents.producer import Producer
from hotvent.agents.watchdog import Watchdog
from hotvent.config.channels import WHOLE_STREAM
from hotvent.config.settings import Settings
from hotvent.config.values import MINUTE
from hotvent.streams.kafka.dead_letters import originals
from hotvent.streams.kafka.messages import NeedsRebuild
from hotvent.streams.kafka.processing.processors import (
    ChannelProcessor,
    Closed,
    Forward,
    Outcome,
    StreamProcessor,
    TooOld,
)
from hotvent.streams.kafka.progress import PROGRESS_KEY
from hotvent.streams.kafka.publishing import Outgoing
from hotvent.streams.kafka.reading import Message
from hotvent.streams.kafka.tick_writer import TickWriter
from hotvent.streams.kafka.topics import Topics
from hotvent.streams.late_records import TooLate

_TURN_SECONDS = 0.2
_QUIET_CHECKPOINT_SECONDS = 5 * MINUTE
# A checkpoint is held in memory whole, and is about as large as the rows since the last.
_CHECKPOINT_BYTES = 2**27
_BUFFER_BYTES = 2**24
# Channels take turns on two threads, so a long tick stops neither the event loop nor the others.
_STREAM_THREAD, _CHANNEL_THREADS = ThreadPoolExecutor(1), ThreadPoolExecutor(2)
_log = structlog.get_logger()


class TaskContext(NamedTuple):
    """What a worker's tasks share."""

    settings: Settings
    channels: Mapping[str, int]
    rows_id: str
    member: Member
    producer: Producer
    watchdog: Watchdog
    fatal: Callable[[], AbstractContextManager[None]]


class StreamTask:
    """Publishes first and checkpoints later: what a crash makes it publish again is the same.

    It keeps its processor across a rebalance that leaves the partition with this worker.
    """

    _assigned: tuple[Position, Checkpoints]
    _checkpoints: Checkpoints
    _writer: TickWriter

    def __init__(self, context: TaskContext, channel: str) -> None:
        self._context, self._settings, self.channel = context, context.settings, channel
        self.name = "stream task" if channel == WHOLE_STREAM else f"task of the channel {channel}"
        self._gaps = GapReader(self._settings, skip_expired=channel != WHOLE_STREAM)
        self.processor: StreamProcessor | ChannelProcessor | None = None
        self.computing, self.checkpointing = asyncio.Lock(), asyncio.Lock()
        self.runner: asyncio.Task[None] | None = None
        self._position: Position | None = None
        self._wake, self._stopping = asyncio.Event(), False
        self._delivered: list[Message] = []
        self._records: deque[Message] = deque()
        self._outcomes: Iterator[Outcome] | None = None
        self._offset = self._published = self._end = self._probed_end = 0
        self._delivered_bytes = self._unsaved_bytes = self._saved_clock = 0
        self._saved_at = self._reported_at = -math.inf

    @property
    def ranker(self) -> ChannelProcessor | None:
        return (
            self.processor.whole if isinstance(self.processor, StreamProcessor) else self.processor
        )

    @property
    def restoring(self) -> bool:
        position = self._assigned[0]
        return position is not self._position and bool(position.end or not position.probed_at)

    def assign(self, position: Position, checkpoints: Checkpoints) -> int:
        """Return where Faust is to start: one message early, since a task starts with an event."""
        self._assigned = position, checkpoints
        position.offset = max(checkpoints.manifest().offset, self._published)
        self._wake.set()
        return max(0, position.offset - 1)

    def offer(self, event: Any) -> None:
        """Never wait. What does not fit in the buffer is read from the broker again."""
        if not self.runner:  # it inherits the current event, by which Faust's table finds its part
            self._event, self.runner = event, asyncio.create_task(self._run())
        if self._delivered_bytes < _BUFFER_BYTES:
            self._delivered.append(Delivered(event.message))
            self._delivered_bytes += len(event.message.value or b"")
        self._end = max(self._end, event.message.offset + 1)
        self._wake.set()

    def probed(self) -> None:
        """Also go on to the end that was found before, in case Faust has dropped messages."""
        position = self._assigned[0]
        self._end, self._probed_end = max(self._end, self._probed_end), position.end
        self._wake.set()
        if position.offset >= position.end and not self.restoring:
            self._context.watchdog.beat(self.name)

    def stop(self) -> None:
        """End the `runner`. While it owns the partition, it first checkpoints between messages."""
        self._stopping = True
        self._wake.set()

    async def _run(self) -> None:
        with self._context.fatal():
            while True:
                self._wake.clear()
                position = self._assigned[0]
                if position.revoked and self._stopping:
                    break
                if not position.revoked and position is not self._position:
                    await self._restore()
                elif not position.revoked and self._stopping and not self._outcomes:
                    await self._report(position, checkpoint=True)
                    break
                elif not position.revoked and self._offset < self._end:
                    await self._step(position)
                else:
                    await self._wake.wait()
            self.processor = self._outcomes = None
            await self._gaps.close()

    async def _restore(self) -> None:
        """Take up the last checkpoint, unless the processor in memory has got at least as far."""
        started, (position, self._checkpoints) = time.monotonic(), self._assigned
        settings, context, manifest = self._settings, self._context, self._checkpoints.manifest()
        if manifest.topic_id not in ("", context.rows_id):
            rows = position.partition.topic
            raise NeedsRebuild(f"{rows} was made anew, so the state has lost its place")
        ahead = self.processor and self._offset >= manifest.offset
        if not (ahead and await asyncio.to_thread(self._writer.is_last_writer)):
            self.processor, self._outcomes, self._records = None, None, deque()
            deliver = context.producer.deliver
            self._writer = await asyncio.to_thread(TickWriter, settings, deliver, self.channel)
            if position.revoked:
                return
            parts = self._checkpoints.read(manifest)
            self.processor = (
                StreamProcessor(settings, parts, context.channels)
                if self.channel == WHOLE_STREAM
                else ChannelProcessor(settings, self.channel, parts)
            )
            self._offset = self._published = manifest.offset
            self._saved_clock, seconds = self.processor.clock, round(time.monotonic() - started, 3)
            _log.info("state restored", channel=self.channel, parts=len(parts), seconds=seconds)
        self._position, position.offset = position, self._offset
        if not self._outcomes and self._offset:
            await self._report(position)

    async def _step(self, position: Position) -> None:
        """Work on the next message for one turn."""
        assert self.processor
        if not self._records:
            delivered, self._delivered, self._delivered_bytes = self._delivered, [], 0
            new = [message for message in delivered if message.offset >= self._offset]
            fetch = await (self._gaps.next(position, new) if new else self._gaps.read(position))
            self._records += fetch.records
            if not fetch.records:  # they have all expired
                position.offset = self._offset = fetch.end
            return
        record = self._records[0]
        self._outcomes = self._outcomes or self.processor.process(record.value or b"")
        async with self.computing:
            threads = _STREAM_THREAD if self.channel == WHOLE_STREAM else _CHANNEL_THREADS
            outcomes = await asyncio.wrap_future(threads.submit(self._compute))
        for outcome in outcomes:
            await self._handle(outcome)
        if not position.revoked:
            self._context.watchdog.beat(self.name)
        if self._outcomes:
            if time.monotonic() > self._reported_at + _TURN_SECONDS:
                await self._writer.flush(self._still_ours)
            return
        position.offset = self._offset = self._records.popleft().offset + 1
        self._unsaved_bytes += len(record.value or b"")
        if self._offset >= self._end or time.monotonic() > self._reported_at + _TURN_SECONDS:
            await self._report(position)

    def _compute(self) -> list[Outcome]:
        """Run the processor until its turn or its message ends, or it has records to forward."""
        outcomes, turn, cpu = list[Outcome](), time.monotonic(), time.thread_time()
        started = turn
        for outcome in self._outcomes or ():
            outcomes.append(outcome)
            if isinstance(outcome, Closed):
                tick_seconds(self.channel).observe(time.monotonic() - started)
            if (started := time.monotonic()) > turn + _TURN_SECONDS or isinstance(outcome, Forward):
                break
        else:
            self._outcomes = None
        RANKING_SECONDS.labels(self.channel).inc(time.thread_time() - cpu)
        return outcomes

    async def _handle(self, outcome: Outcome) -> None:
        producer = self._context.producer
        if isinstance(outcome, Closed):
            self._writer.unsent.append(outcome)
        elif isinstance(outcome, Forward):  # a repeat is harmless, so any worker may send it
            await producer.deliver(outcome.records)
        elif isinstance(outcome, TooOld):
            messages = await asyncio.to_thread(originals, self._settings, *outcome)
            await producer.reject([(message, TooLate(self._settings)) for message in messages])

    async def _report(self, position: Position, checkpoint: bool = False) -> None:
        """Publish the ticks, then the progress, and then a checkpoint if one is due."""
        if not await self._writer.flush(self._still_ours) or position.revoked:
            return
        processor, self._published = self.processor, self._offset
        assert processor
        if isinstance(processor, StreamProcessor):
            progress = msgspec.json.encode(processor.progress(time.time()))
            topic = Topics(self._settings).progress
            await self._context.producer.deliver([Outgoing(topic, PROGRESS_KEY, progress)])
        else:
            await self._still_ours()  # a channel's progress is its committed offset
        self._reported_at = time.monotonic()
        if checkpoint or self._checkpoint_is_due(processor.clock):
            async with self.checkpointing:
                with CHECKPOINT_SECONDS.time():
                    await self._checkpoints.write(
                        self._context.rows_id, self._offset, processor.save, self._still_ours
                    )
            self._saved_at, self._saved_clock = time.monotonic(), processor.clock
            self._unsaved_bytes = 0

    async def _still_ours(self) -> bool:
        if not (position := self._position) or position.revoked:
            return False
        committed = await self._context.member.commit({position.partition: self._published})
        return committed and not position.revoked

    def _checkpoint_is_due(self, clock: int) -> bool:
        """Prefer the moment after a tick, when the next is furthest away."""
        age, every = time.monotonic() - self._saved_at, self._settings.worker.checkpoint_every
        if clock != self._saved_clock:
            return age >= every or self._unsaved_bytes > _CHECKPOINT_BYTES or not self._saved_clock
        return age >= max(every, _QUIET_CHECKPOINT_SECONDS) and bool(self._unsaved_bytes)
