"""Serves the ticks that workers publish on the output topics."""

import asyncio
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

import msgspec
import structlog

from hotvent.agents.logs import log_as_json
from hotvent.analysis.snapshots import Evidence
from hotvent.config.errors import HotventError
from hotvent.config.settings import Settings
from hotvent.streams.kafka.clients import KafkaFailure
from hotvent.streams.kafka.feed import Position, following
from hotvent.streams.redis import RedisView
from hotvent.web.server import Server, serving_until_stopped
from hotvent.web.status import Failure

_POLL_SECONDS, _RETRY_SECONDS = 0.5, 1

log = structlog.get_logger()


def serve_topics(settings: Settings) -> None:
    """Keep a copy of the output topics on disk. It can be deleted, and is then built again."""
    log_as_json()
    evidence = partial(_look_up, RedisView(settings))
    with serving_until_stopped(settings, Path(settings.state_dir) / "serve") as server:
        origin = server.origin
        origin.connected, origin.evidence = False, evidence
        while True:
            try:
                _follow(server, settings)
            except KafkaFailure as failure:
                if origin.connected:
                    log.warning("lost the broker; retrying", cause=str(failure))
                elif not origin.failures:
                    raise  # it has never been reached
                origin.connected, origin.failures = False, [_outage(origin.failures, settings)]
                server.attend(wait=_RETRY_SECONDS)


def _outage(earlier: list[Failure], settings: Settings) -> Failure:
    now = datetime.now(settings.zone).replace(microsecond=0)
    return Failure(
        name="Kafka",
        kind="unreachable",
        cause="Kafka cannot be reached",
        since=earlier[0].since if earlier else now,
        next_try=now + timedelta(seconds=_RETRY_SECONDS),
    )


async def _look_up(view: RedisView, term: str) -> Evidence | None:
    """Without Redis the feed goes on, and counts in the archive."""
    try:
        return await asyncio.to_thread(view.evidence, term)
    except HotventError as error:
        log.warning("cannot look up a term", cause=str(error))
        return None


def _follow(server: Server, settings: Settings) -> None:
    history, origin = server.history, server.origin
    stored = msgspec.json.decode(history.progress().get("position", b"[]"), type=Position)
    with following(settings, stored) as feed:
        origin.connected, origin.failures = True, []
        if feed.position.origin != stored.origin:
            history.rewind()
        while True:
            if feed.position != stored:
                stored = feed.position
                history.commit({"position": msgspec.json.encode(stored)})
            if feed.caught_up:
                origin.mode = "live"
            server.attend()
            for tick in feed.poll(_POLL_SECONDS):
                history.add(tick)
