"""Serves the ticks that workers publish on the output topics."""

import asyncio
import queue
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec
import structlog

from hotvent.agents.logs import log_as_json
from hotvent.analysis.snapshots import Evidence, Tick
from hotvent.config.errors import HotventError
from hotvent.config.settings import Settings
from hotvent.history.writer import HistoryWriter
from hotvent.streams.kafka.clients import KafkaFailure
from hotvent.streams.kafka.feed import FeedPosition, following
from hotvent.streams.redis import RedisView
from hotvent.web.server import Server, serving_until_stopped
from hotvent.web.status import Failure

_POLL_SECONDS, _RETRY_SECONDS = 0.5, 1

log = structlog.get_logger()


class _Batch(NamedTuple):
    """What one poll of a channel's topics gave."""

    ticks: list[Tick]
    position: FeedPosition
    caught_up: bool


_Polls = queue.Queue[tuple[str, _Batch | Exception]]


def serve_topics(settings: Settings) -> None:
    """Keep a copy of the output topics on disk. It can be deleted, and is then built again."""
    log_as_json()
    views = {name: RedisView(settings, name) for name in settings.channel_names}
    with serving_until_stopped(settings, Path(settings.state_dir) / "serve") as server:
        server.runtime.connected, server.runtime.evidence = False, partial(_look_up, views)
        polls, mirror = _Polls(maxsize=1), _Mirror(server, settings)
        for name, position in mirror.positions.items():
            arguments = settings, name, position, polls
            threading.Thread(target=_poll, args=arguments, name=name, daemon=True).start()
        while True:
            with suppress(queue.Empty):
                mirror.apply(*polls.get(timeout=_POLL_SECONDS))
            server.run_pending()


def _poll(settings: Settings, channel: str, position: FeedPosition, polls: _Polls) -> None:
    """Read one channel. Its consumers block, so each channel has a thread."""
    while True:
        try:
            with following(settings, position, channel) as feed:
                ticks: list[Tick] = []
                while True:
                    position = feed.position
                    polls.put((channel, _Batch(ticks, position, feed.caught_up)))
                    ticks = feed.poll(_POLL_SECONDS)
        except Exception as error:  # the main thread decides whether it is fatal
            polls.put((channel, error))
            time.sleep(_RETRY_SECONDS)


class _Mirror:
    """Writes each channel's polls to its history, and keeps the server's status true."""

    def __init__(self, server: Server, settings: Settings) -> None:
        self._histories, self._runtime, self._zone = server.histories, server.runtime, settings.zone
        self.positions = {name: _stored(history) for name, history in server.histories.items()}
        self._disconnected, self._behind = set(self.positions), set(self.positions)
        self._was_reached = False

    def apply(self, channel: str, result: _Batch | Exception) -> None:
        if isinstance(result, _Batch):
            self._store(channel, result)
        elif isinstance(result, KafkaFailure) and self._was_reached:
            self._note_outage(channel, result)
        else:
            raise result

    def _store(self, channel: str, batch: _Batch) -> None:
        history, stored = self._histories[channel], self.positions[channel]
        if batch.position.origin != stored.origin:
            history.rewind()
        for tick in batch.ticks:
            history.add(tick)
        if batch.position != stored:
            self.positions[channel] = batch.position
            history.commit({"position": msgspec.json.encode(batch.position)})
        self._was_reached = True
        self._disconnected.discard(channel)
        if not self._disconnected:
            self._runtime.connected, self._runtime.failures = True, []
        if batch.caught_up:
            self._behind.discard(channel)
        if not self._behind:
            self._runtime.mode = "live"

    def _note_outage(self, channel: str, failure: KafkaFailure) -> None:
        runtime, now = self._runtime, datetime.now(self._zone).replace(microsecond=0)
        if not runtime.failures:
            log.warning("lost the broker; retrying", cause=str(failure))
        outage = Failure(
            name="Kafka",
            kind="unreachable",
            cause="Kafka cannot be reached",
            since=runtime.failures[0].since if runtime.failures else now,
            next_try=now + timedelta(seconds=_RETRY_SECONDS),
        )
        self._disconnected.add(channel)
        runtime.connected, runtime.failures = False, [outage]


def _stored(history: HistoryWriter) -> FeedPosition:
    return msgspec.json.decode(history.progress().get("position", b"[]"), type=FeedPosition)


async def _look_up(views: Mapping[str, RedisView], channel: str, term: str) -> Evidence | None:
    """Without Redis the feed goes on, and counts in the archive."""
    try:
        return await asyncio.to_thread(views[channel].evidence, term)
    except HotventError as error:
        log.warning("cannot look up a term", cause=str(error))
        return None
