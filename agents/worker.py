"""The life of a worker: checks at the start, a watchdog, a quick stop, and what a fault does."""

import asyncio
import gc
import os
import signal
import sys
import threading
import time
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NoReturn

import structlog
import uvloop
from aiokafka.errors import GroupAuthorizationFailedError, InvalidSessionTimeoutError, KafkaError
from faust.exceptions import ProducerSendError

from hotvent.agents.app import Agents
from hotvent.agents.health import Health
from hotvent.agents.local_state import LocalState
from hotvent.agents.watchdog import Watchdog
from hotvent.config.errors import HotventError
from hotvent.config.settings import Settings
from hotvent.delivery.kafka import dispatching_from_kafka
from hotvent.streams.kafka.clients import KafkaFailure
from hotvent.streams.kafka.preparing import prepare_topics
from hotvent.streams.kafka.progress import ProgressFollower
from hotvent.streams.kafka.topic_ids import TopicRecreated
from hotvent.streams.kafka.topics import Topics
from hotvent.streams.open_files import allow_many_open_files
from hotvent.streams.redis import RedisView

_log = structlog.get_logger()


class Worker:
    """Runs one Faust app at a time.

    If a topic was made anew, or the broker was away for longer than the clients wait, it drops
    the app with its event loop, as a crash would, and starts another.
    """

    def __init__(self, settings: Settings) -> None:
        self._settings, self._view = settings, RedisView(settings)
        self._watchdog, self._stopping = Watchdog(settings.worker.stall_timeout), threading.Event()
        self._health = Health(settings, self._watchdog)

    def run(self, wait: bool) -> NoReturn:
        """Work until SIGTERM or SIGINT. With `wait`, services that are not up yet are awaited."""
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, self._on_signal)
        allow_many_open_files()
        address = self._health.serve()
        threading.Thread(target=self._exit_when_stuck, daemon=True).start()
        while not self._stopping.is_set():
            with ExitStack() as stack:
                self._run_app(stack, address, wait)
            wait = True
            self._stopping.wait(1)
        os._exit(0)

    def _run_app(self, stack: ExitStack, address: str, wait: bool) -> None:
        """Return only after a fault that may pass."""
        settings = self._settings
        watch, channels, latest = stack.enter_context(prepare_topics(settings, wait))
        root = Path(settings.state_dir, settings.kafka.topic_prefix)
        local = stack.enter_context(closing(LocalState(root, watch.ids[Topics(settings).state])))
        if not (wait or latest.written_at):
            self._view.shown()  # on a first start, it is more likely that the address is wrong
        progress = stack.enter_context(closing(ProgressFollower(settings, latest)))
        asyncio.set_event_loop(loop := stack.enter_context(closing(uvloop.new_event_loop())))

        async def run_agents() -> BaseException | None:
            self._health.agents = Agents(settings, local, self._watchdog, progress, watch, channels)
            if not gc.get_freeze_count():
                gc.freeze()  # Faust collects at every rebalance; what is loaded by now stays anyway
            return await self._health.agents.run(self._stopping)

        with dispatching_from_kafka(settings):
            _log.info(
                "worker started", health=address, folder=str(local.folder), reused=local.reused
            )
            if fault := loop.run_until_complete(run_agents()):
                try:
                    watch.unconfirmed()  # many faults follow from a topic that was made anew
                except TopicRecreated as recreated:
                    fault = recreated
                return self._drop_app(_explained(fault, settings), loop)
        _log.info("worker stopped")
        os._exit(0)  # Faust's own shutdown takes many seconds, and has nothing left to save

    def _drop_app(self, fault: BaseException, loop: asyncio.AbstractEventLoop) -> None:
        if not (_may_pass(fault) and (agents := self._health.agents)):
            _exit(fault)
        _log.error("worker restarts", cause=repr(fault))
        self._health.agents = None
        self._watchdog.watch_only()
        # What the app leaves behind fails as it is collected, and would say so.
        loop.set_exception_handler(lambda *_: None)
        sys.unraisablehook, threading.excepthook = lambda _: None, lambda _: None
        agents.close()

    def _on_signal(self, *_: object) -> None:
        if not self._health.agents:
            os._exit(0)
        self._stopping.set()

    def _exit_when_stuck(self) -> NoReturn:
        while not (stuck := self._watchdog.stuck()):
            time.sleep(1)
            if not self._health.readiness()["kafka"]:
                self._watchdog.reset()
        timeout = self._settings.worker.stall_timeout
        _exit(HotventError(f"the {stuck[0]} made no progress for {timeout}"))


def _explained(error: BaseException, settings: Settings) -> BaseException:
    if isinstance(error, InvalidSessionTimeoutError):
        return HotventError(
            f"the broker refuses worker.session_timeout={settings.worker.session_timeout}; keep it "
            "within its group.min.session.timeout.ms and group.max.session.timeout.ms, which are "
            "6s and 30m by default"
        )
    if isinstance(error, GroupAuthorizationFailedError):
        return HotventError(f"give this user the Read ACL on the group {Topics(settings).group}")
    return error


def _exit(error: BaseException) -> NoReturn:
    """End the process at once, so that no cleanup code can write anything half done."""
    explained = isinstance(error, HotventError | KafkaError)
    _log.critical("worker failed", cause=str(error), exc_info=None if explained else error)
    os._exit(1)


def _may_pass(fault: BaseException) -> bool:
    """Faust's assignor fails an assertion while a member recalls partitions of a deleted topic."""
    error = fault.__cause__ if isinstance(fault, ProducerSendError) else fault
    if not isinstance(error, KafkaError):
        return isinstance(error, KafkaFailure | TimeoutError | TopicRecreated)
    timed_out = "Timeout" in type(error).__name__
    return error.retriable or timed_out or isinstance(error.__cause__, AssertionError)
