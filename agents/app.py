"""The Faust app: two agents, and the table that holds the window's state."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NoReturn

import faust
import structlog
from aiokafka import TopicPartition
from aiokafka.errors import IllegalStateError, KafkaError

from hotvent.agents.driver import Member
from hotvent.agents.outlet import Outlet
from hotvent.agents.positions import Delivered, Position
from hotvent.agents.progress import ProgressFollower
from hotvent.agents.segmenting import SegmentingAgent
from hotvent.agents.vitals import REBALANCE, SEGMENTING, WINDOW, Vitals
from hotvent.agents.windowing import WindowAgent
from hotvent.config.settings import Settings
from hotvent.streams.kafka.clients import MAX_RECORD_BYTES, connection
from hotvent.streams.kafka.topic_ids import TopicWatch
from hotvent.streams.kafka.topics import Topics

_ROCKSDB = {"block_cache_size": 2**23, "write_buffer_size": 2**24, "max_open_files": 256}
_TAKE, _TAKE_SECONDS = 256, 0.05
_log = structlog.get_logger()


class Agents:
    """Wires the agents to their topics. Any error in one goes to `fail`, which ends the process."""

    def __init__(
        self,
        settings: Settings,
        folder: Path,
        vitals: Vitals,
        progress: ProgressFollower,
        watch: TopicWatch,
        fail: Callable[[Exception], NoReturn],
    ) -> None:
        self._topics, self._vitals, self._fail = Topics(settings), vitals, fail
        self.app = app = _new_app(settings, folder)
        self.member = Member(app, settings)
        self._outlet = outlet = Outlet(settings)
        self.table = app.Table(
            "state",
            key_type=bytes,
            value_type=bytes,
            partitions=1,
            changelog_topic=_raw_topic(app, self._topics.state),
            on_changelog_event=self._on_recovery_step,
            recovery_buffer_size=32,
            options=dict(_ROCKSDB),
        )
        self.segmenting = SegmentingAgent(
            settings, app, self.member, outlet, vitals, progress, watch
        )
        self.windowing = WindowAgent(
            settings, self.table, self.member, outlet, vitals, watch.ids[self._topics.rows]
        )
        self._rows = TopicPartition(self._topics.rows, 0)
        self._assigned: list[TopicPartition] | None = None
        app.agent(_raw_topic(app, *self._topics.inputs), name="segmenting")(self._segment)
        app.agent(_raw_topic(app, self._topics.rows), name="window")(self._window)
        app.task(self._probe_ends)
        app.timer(0.1)(self._keep_in_step)
        app.on_partitions_revoked.connect(self._on_revoked)
        app.on_partitions_assigned.connect(self._on_assigned)
        self.table.on_recover(self._on_recovered)

    async def start(self) -> None:
        await self._outlet.producer.start()
        await self.app.start()

    async def _segment(self, stream: Any) -> None:
        async for events in stream.noack_take(_TAKE, within=_TAKE_SECONDS):
            with self._fatal():
                await self.segmenting.take([Delivered(event.message) for event in events])

    async def _window(self, stream: Any) -> None:
        async for event in stream.events():
            with self._fatal():
                await self.windowing.take(Delivered(event.message), more=not stream.channel.empty())

    async def _probe_ends(self, _: Any) -> None:
        """Find the partitions' ends at each whole second, which is when ticks fall due."""
        while True:
            await asyncio.sleep(1.005 - time.time() % 1)
            now, positions = time.time(), self._vitals.positions
            with self._fatal():
                with suppress(KafkaError, TimeoutError):  # then nothing is known to be idle
                    ends = await self.app.consumer.highwaters(*(p.partition for p in positions))
                    for position in positions:
                        position.end, position.probed_at = ends[position.partition], now
                self.windowing.probed()
                await self.segmenting.probed()

    async def _keep_in_step(self, _: Any) -> None:
        self.segmenting.keep_in_step()

    async def _on_revoked(self, *_: Any, **__: Any) -> None:
        self._assigned = None
        self._start([])
        async with self.windowing.checkpointing:  # the next owner must find it finished
            self._vitals.beat(REBALANCE)

    async def _on_assigned(self, _: Any, assigned: Any, **__: Any) -> None:
        self._assigned = sorted(TopicPartition(*partition) for partition in assigned)

    async def _on_recovery_step(self, _: Any) -> None:
        self._vitals.excuse()

    async def _on_recovered(self) -> None:
        """Commit where each agent is to start: Faust goes to the committed offsets after this."""
        if (assigned := self._assigned) is None:
            return
        with self._fatal(), suppress(IllegalStateError):  # another rebalance has begun
            offsets = await self.segmenting.starts(
                [p for p in assigned if p.topic in self._topics.inputs]
            )
            if assigned is not self._assigned:
                return
            if self._rows in assigned:
                offsets[self._rows] = self.windowing.start()
            else:
                self.windowing.window = None
            self._start([Position(*start) for start in offsets.items()])
            self._vitals.rest(REBALANCE, SEGMENTING, WINDOW)
            self._vitals.beat(*(WINDOW if p == self._rows else SEGMENTING for p in offsets))
            if offsets:
                await self.app.consumer.seek_wait(offsets)  # it ignores a committed offset of 0
                await self.member.commit(offsets)
            _log.info("partitions assigned", partitions=[f"{t}/{p}" for t, p in assigned])

    def _start(self, positions: list[Position]) -> None:
        for position in self._vitals.positions:
            position.revoked = True
        self._vitals.positions = positions
        self.segmenting.assign([p for p in positions if p.partition != self._rows])
        self.windowing.assign(next((p for p in positions if p.partition == self._rows), None))

    @contextmanager
    def _fatal(self) -> Iterator[None]:
        """Faust would only log an error, and restart the agent on the next message."""
        try:
            yield
        except Exception as error:
            self._fail(error)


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
