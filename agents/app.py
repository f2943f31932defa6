"""The Faust app: two agents, and the table that holds the window's state."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any, NoReturn

import faust
import structlog

from hotvent.agents.driver import Cursor, Fetch, Hooks, Transport
from hotvent.agents.segmenting import SegmentingAgent
from hotvent.agents.vitals import REBALANCE, SEGMENTING, WINDOW, Vitals
from hotvent.agents.windowing import WindowAgent
from hotvent.config.settings import Settings
from hotvent.streams.kafka.clients import MAX_RECORD_BYTES, connection
from hotvent.streams.kafka.topic_ids import TopicWatch
from hotvent.streams.kafka.topics import Topics

_ROCKSDB = {"block_cache_size": 2**23, "write_buffer_size": 2**24, "max_open_files": 256}
_log = structlog.get_logger()


class _Fetches(faust.Schema[Any, Any]):
    def loads_value(self, app: Any, message: Any, **_: Any) -> Any:
        return message.value


class Agents:
    """Wires the agents to their topics. Any error in one goes to `fail`, which ends the process."""

    def __init__(
        self,
        settings: Settings,
        folder: Path,
        vitals: Vitals,
        watch: TopicWatch,
        fail: Callable[[Exception], NoReturn],
    ) -> None:
        self._topics, self._vitals, self._fail = Topics(settings), vitals, fail
        self.app = app = _new_app(settings, folder)
        self.table = app.Table(
            "state",
            key_type=bytes,
            value_type=bytes,
            partitions=1,
            changelog_topic=app.topic(self._topics.state, acks=False, schema=_raw()),
            on_changelog_event=self._on_recovery_step,
            recovery_buffer_size=32,
            options=dict(_ROCKSDB),
        )
        self.segmenting = SegmentingAgent(settings, app, vitals, watch)
        self.windowing = WindowAgent(
            settings, app, self.table, vitals, watch.ids[self._topics.rows]
        )
        self._duties = dict.fromkeys(self._topics.inputs, SEGMENTING) | {self._topics.rows: WINDOW}
        transport = Transport(app.conf.broker, app)
        transport.hooks = Hooks(connection(settings), self._duties, self._may_read)
        app.transport = app.producer_transport = transport
        self._add_agent("segmenting", self._topics.inputs, self.segmenting.handle)
        self._add_agent("window", [self._topics.rows], self.windowing.handle)
        app.on_partitions_revoked.connect(self._on_revoked)
        self.table.on_recover(self._on_recovered)

    def _add_agent(
        self, name: str, topics: list[str], handle: Callable[[list[Fetch]], Awaitable[None]]
    ) -> None:
        async def agent(stream: Any) -> None:
            async for fetches in stream:
                try:
                    await handle(fetches)
                except Exception as error:
                    self._fail(error)  # Faust would restart the agent on the next message

        schema = _Fetches(key_serializer="raw", value_serializer="raw")
        self.app.agent(self.app.topic(*topics, schema=schema, acks=False), name=name)(agent)

    def _may_read(self, cursor: Cursor) -> bool:
        return cursor.place.topic == self._topics.rows or self.segmenting.may_read(cursor)

    async def _on_revoked(self, *_: Any, **__: Any) -> None:
        async with self.windowing.checkpointing:  # the next owner must find it finished
            self._vitals.beat(REBALANCE)

    async def _on_recovery_step(self, _: Any) -> None:
        self._vitals.excuse()

    async def _on_recovered(self) -> None:
        assigned = self.app.consumer.assignment()
        duties = {self._duties[tp.topic] for tp in assigned if tp.topic in self._duties}
        self._vitals.rest(REBALANCE, SEGMENTING, WINDOW)
        self._vitals.beat(*duties)
        if WINDOW not in duties:
            self.windowing.window = None
        _log.info("partitions assigned", partitions=sorted(f"{t}/{p}" for t, p in assigned))


def _raw() -> Any:
    return faust.Schema(key_serializer="raw", value_serializer="raw")


def _new_app(settings: Settings, folder: Path) -> Any:
    return faust.App(
        Topics(settings).group,
        broker="aiokafka://",  # the driver has the addresses and the security settings
        store="rocksdb://",
        datadir=folder,
        web_enabled=False,
        topic_allow_declare=False,
        topic_disable_leader=True,
        table_standby_replicas=0,
        stream_wait_empty=False,
        stream_buffer_maxsize=256,
        broker_session_timeout=settings.worker.session_timeout,
        producer_max_request_size=MAX_RECORD_BYTES,
        producer_max_batch_size=2**20,
        producer_request_timeout=10,
    )
