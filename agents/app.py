"""The Faust app: a segmenting agent, a ranking agent, and the table that holds their state."""

import asyncio
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import faust
import structlog
from aiokafka import TopicPartition
from aiokafka.errors import IllegalStateError, KafkaError

from hotvent.agents.checkpoints import Checkpoints
from hotvent.agents.driver import Member
from hotvent.agents.local_state import LocalState
from hotvent.agents.maintenance import RedisWriter, thin_history
from hotvent.agents.positions import Delivered, Position
from hotvent.agents.producer import Producer
from hotvent.agents.segmenting import SegmentingAgent
from hotvent.agents.tasks import StreamTask, TaskContext
from hotvent.agents.watchdog import LOOP, REBALANCE, SEGMENTING, Watchdog
from hotvent.config.channels import WHOLE_STREAM
from hotvent.config.settings import Settings
from hotvent.streams.kafka.clients import MAX_RECORD_BYTES, connection
from hotvent.streams.kafka.progress import ProgressFollower
from hotvent.streams.kafka.topic_ids import TopicWatch
from hotvent.streams.kafka.topics import Topics

_ROCKSDB = {"block_cache_size": 2**21, "write_buffer_size": 2**22, "max_open_files": 64}
_TAKE, _TAKE_SECONDS = 256, 0.05
_STOP_SECONDS = 4
_log = structlog.get_logger()


class Agents:
    """Wires the agents to their topics, and keeps a task for each partition of the rows topic."""

    def __init__(
        self,
        settings: Settings,
        local: LocalState,
        watchdog: Watchdog,
        progress: ProgressFollower,
        watch: TopicWatch,
        channels: Mapping[str, int],
    ) -> None:
        watchdog.watch_only(LOOP, REBALANCE)
        self._settings, self._local, self._watchdog = settings, local, watchdog
        self._topics = topics = Topics(settings)
        self._channels = {0: WHOLE_STREAM} | {number: name for name, number in channels.items()}
        self._app = app = _new_app(settings, local.folder)
        self._member, self._producer = member, producer = Member(app, settings), Producer(settings)
        self._table = app.Table(
            "state",
            key_type=bytes,
            value_type=bytes,
            changelog_topic=_raw_topic(app, topics.state),
            on_changelog_event=self._on_recovery_step,
            recovery_buffer_size=32,
            options=dict(_ROCKSDB),
        )
        context = TaskContext(
            settings, channels, watch.ids[topics.rows], member, producer, watchdog, self._fatal
        )
        self._new_task = partial(StreamTask, context)
        self._segmenting = SegmentingAgent(context, app, progress, watch)
        self._assigned: list[TopicPartition] | None = None
        self._fault: BaseException | None = None
        self.positions: list[Position] = []
        self.tasks: dict[int, StreamTask] = {}
        self.progress, self.redis, self.rebalancing = (
            progress,
            RedisWriter(settings, self.tasks),
            True,
        )
        app.agent(_raw_topic(app, *topics.inputs), name="segmenting")(self._segment)
        app.agent(_raw_topic(app, topics.rows), name="ranking")(self._rank)
        app.task(self._probe_ends)
        app.timer(0.1)(self._apply_backpressure)
        app.on_partitions_revoked.connect(self._on_revoked)
        app.on_partitions_assigned.connect(self._on_assigned)
        self._table.on_recover(self._on_recovered)

    async def run(self, stopping: threading.Event) -> BaseException | None:
        """Return the first fault, or None after a stop."""
        jobs = [
            self._start(),
            self._member.raise_refusal(),
            thin_history(self._settings, self.tasks),
        ]
        if self._settings.redis.url:
            jobs.append(self.redis.run())
        running = [asyncio.ensure_future(job) for job in jobs]
        while not stopping.is_set():
            self._watchdog.beat(LOOP)
            await asyncio.sleep(0.1)
            faults = [job.exception() for job in running if job.done()]
            if fault := next(filter(None, [self._app.crash_reason, self._fault, *faults]), None):
                return fault
        with suppress(TimeoutError):  # a stop without a checkpoint loses nothing either
            await asyncio.wait_for(self._stop(), _STOP_SECONDS)
        return None

    def close(self) -> None:
        """Free what would outlast the event loop, which has stopped."""
        self._member.close()
        self._producer.close()
        for task in self.tasks.values():
            task.processor = None
        asyncio.run(self._table.data.stop())

    async def _start(self) -> None:
        await self._producer.client.start()
        await self._app.start()

    async def _stop(self) -> None:
        if self._app.rebalancing:
            return
        for task in self.tasks.values():
            task.stop()
        runners = [task.runner for task in self.tasks.values() if task.runner]
        unfinished = runners and (await asyncio.wait(runners, timeout=_STOP_SECONDS - 0.5))[1]
        self._revoke()
        self._app.consumer.stop_flow()
        await self._member.leave()
        if not (unfinished or self._fault):
            await self._table.data.stop()
            self._local.seal()

    async def _segment(self, stream: Any) -> None:
        async for events in stream.noack_take(_TAKE, within=_TAKE_SECONDS):
            with self._fatal():
                await self._segmenting.take([Delivered(event.message) for event in events])

    async def _rank(self, stream: Any) -> None:
        async for event in stream.events():
            if task := self.tasks.get(event.message.partition):
                task.offer(event)

    async def _probe_ends(self, _: Any) -> None:
        """Find the partitions' ends at each whole second, which is when ticks fall due."""
        while True:
            await asyncio.sleep(1.005 - time.time() % 1)
            now, positions = time.time(), self.positions
            with self._fatal():
                with suppress(KafkaError, TimeoutError):  # then nothing is known to be idle
                    ends = await self._app.consumer.highwaters(*(p.partition for p in positions))
                    for position in positions:
                        position.end, position.probed_at = ends[position.partition], now
                for task in self.tasks.values():
                    task.probed()
                await self._segmenting.probed()

    async def _apply_backpressure(self, _: Any) -> None:
        self._segmenting.pause_leaders()

    async def _on_revoked(self, *_: Any, **__: Any) -> None:
        self._assigned = None
        self._revoke()
        self._watchdog.watch_only(LOOP, REBALANCE)
        for task in list(self.tasks.values()):
            async with task.checkpointing:
                pass  # the next owner must find the checkpoint finished

    async def _on_assigned(self, _: Any, assigned: Any, **__: Any) -> None:
        self._assigned = sorted(TopicPartition(*partition) for partition in assigned)

    async def _on_recovery_step(self, _: Any) -> None:
        self._watchdog.reset()

    async def _on_recovered(self) -> None:
        """Commit where each agent is to start: Faust goes to the committed offsets after this."""
        if (assigned := self._assigned) is None:
            return
        with self._fatal(), suppress(IllegalStateError):  # another rebalance has begun
            inputs = [partition for partition in assigned if partition.topic in self._topics.inputs]
            offsets = await self._segmenting.starts(inputs)
            if assigned is not self._assigned or self._fault:
                return
            self._revoke()
            self.positions = [Position(*start) for start in offsets.items()]
            self._segmenting.assign(self.positions)
            offsets |= self._assign_tasks(assigned)
            names = [task.name for task in self.tasks.values()]
            self._watchdog.watch_only(LOOP, *names, *[SEGMENTING][: len(inputs)])
            self.rebalancing = False
            if offsets:
                await self._app.consumer.seek_wait(offsets)  # it ignores a committed offset of 0
                await self._member.commit(offsets)
            channels = [task.channel for task in self.tasks.values()]
            partitions = [f"{topic}/{number}" for topic, number in assigned]
            _log.info("partitions assigned", partitions=partitions, channels=channels)

    def _assign_tasks(self, assigned: list[TopicPartition]) -> dict[TopicPartition, int]:
        """Return where each starts. While partitions are added, rows may come without state."""
        rows, state, keys = self._topics.rows, self._topics.state, set(self._table.data)
        owned = [n for n in self._channels if {(rows, n), (state, n)}.issubset(assigned)]
        for number in self.tasks.keys() - owned:
            self.tasks.pop(number).stop()
        starts = {}
        for number in owned:
            if number not in self.tasks:
                self.tasks[number] = self._new_task(self._channels[number])
            self.positions.append(position := Position(TopicPartition(rows, number), 0))
            checkpoints = Checkpoints(self._table, number, keys)
            starts[position.partition] = self.tasks[number].assign(position, checkpoints)
        return starts

    def _revoke(self) -> None:
        for position in self.positions:
            position.revoked = True
        self.positions, self.rebalancing = [], True
        self._segmenting.assign([])

    @contextmanager
    def _fatal(self) -> Iterator[None]:
        """Faust would only log an error, and restart the agent on the next message."""
        try:
            yield
        except Exception as error:
            self._fault = self._fault or error
            self._revoke()


def _raw_topic(app: Any, *names: str) -> Any:
    """The agents know their own offsets, so nothing is acknowledged."""
    return app.topic(*names, acks=False, key_serializer="raw", value_serializer="raw")


def _new_app(settings: Settings, folder: Path) -> Any:
    return faust.App(
        Topics(settings).group,
        broker=[f"kafka://{server}" for server in settings.kafka.servers],
        broker_credentials=_credentials(connection(settings)),
        broker_session_timeout=settings.worker.session_timeout,
        store="rocksdb://",
        datadir=folder,
        web_enabled=False,
        topic_allow_declare=False,
        topic_disable_leader=True,
        table_standby_replicas=0,
        stream_wait_empty=False,
        stream_buffer_maxsize=2 * _TAKE,
        producer_max_request_size=MAX_RECORD_BYTES,
        producer_max_batch_size=2**20,
        producer_request_timeout=10,
        producer_compression_type="zstd",
    )


def _credentials(options: dict[str, Any]) -> Any:
    context = options.get("ssl_context")
    if "sasl_mechanism" not in options:
        return faust.SSLCredentials(context) if context else None
    return faust.SASLCredentials(
        username=options["sasl_plain_username"],
        password=options["sasl_plain_password"],
        mechanism=options["sasl_mechanism"],
        ssl_context=context,
    )
