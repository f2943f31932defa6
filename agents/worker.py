"""The life of a worker: checks at the start, a watchdog, a quick stop, and what a fault does."""

import asyncio
import gc
import os
import signal
import sys
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NoReturn

import structlog
import uvloop
from aiokafka.errors import GroupAuthorizationFailedError, InvalidSessionTimeoutError, KafkaError
from faust.exceptions import ProducerSendError

from hotvent.agents.app import Agents
from hotvent.agents.chores import keep_redis, thin_history
from hotvent.agents.health import serve_health
from hotvent.agents.local_state import LocalState
from hotvent.agents.progress import ProgressFollower
from hotvent.agents.vitals import LOOP, REBALANCE, Vitals
from hotvent.analysis.detector import meaning
from hotvent.config.errors import HotventError
from hotvent.config.settings import Settings
from hotvent.delivery.kafka import dispatching_from_kafka
from hotvent.streams.kafka.clients import KafkaFailure
from hotvent.streams.kafka.messages import NeedsRebuild
from hotvent.streams.kafka.progress import latest_progress
from hotvent.streams.kafka.topic_configs import align_configs
from hotvent.streams.kafka.topic_ids import TopicRecreated, TopicWatch, watching_topics
from hotvent.streams.kafka.topics import Topics, ensure_topics, layout
from hotvent.streams.redis import RedisView

_STOP_SECONDS = 4
_log = structlog.get_logger()


def run_worker(settings: Settings, wait: bool) -> NoReturn:
    """Work until SIGTERM or SIGINT. With `wait`, services that are not up yet are awaited."""
    _exit_on_sigterm()
    vitals, view = Vitals(settings.worker.stall_timeout), RedisView(settings)
    address = serve_health(settings, vitals, progress := ProgressFollower())
    watch = _prepare(settings, progress, wait, clients := ExitStack())
    vitals.kafka_reachable = True
    root = Path(settings.state_dir, settings.kafka.topic_prefix)
    local = LocalState(root, watch.ids[Topics(settings).state])
    if not (wait or progress.latest.written_at):
        view.shown()  # on a first start, a Redis out of reach is more likely a wrong address
    with clients, dispatching_from_kafka(settings):
        _log.info("worker started", health=address, folder=str(local.folder), reused=local.reused)
        threading.Thread(target=progress.follow, args=(settings, vitals), daemon=True).start()
        threading.Thread(target=_watchdog, args=[vitals], daemon=True).start()
        loop = uvloop.new_event_loop()
        asyncio.set_event_loop(loop)
        loop.run_until_complete(_work(settings, vitals, progress, view, local, watch))
    _log.info("worker stopped")
    os._exit(0)  # Faust's own shutdown takes many seconds, and has nothing left to save


def _prepare(
    settings: Settings, progress: ProgressFollower, wait: bool, clients: ExitStack
) -> TopicWatch:
    topics = Topics(settings)
    while True:
        try:
            ensure_topics(settings, {*topics.inputs, *layout(settings)})
            progress.latest = latest_progress(settings)
            for name, value in meaning(settings).items():
                if (stored := progress.latest.meaning.get(name, value)) != value:
                    raise NeedsRebuild(f"the state was built with {name}={stored}, not {value}")
            align_configs(settings)
            read_by_offset = [*topics.inputs, topics.rows, topics.state, topics.progress]
            return clients.enter_context(watching_topics(settings, read_by_offset))
        except KafkaFailure as error:
            if not wait:
                raise
            _log.error("kafka is away; retrying", cause=str(error))
            time.sleep(2)


async def _work(
    settings: Settings,
    vitals: Vitals,
    progress: ProgressFollower,
    view: RedisView,
    local: LocalState,
    watch: TopicWatch,
) -> None:
    def fail(error: BaseException) -> NoReturn:
        try:
            watch.unconfirmed()  # many faults follow from a topic that was made anew
        except TopicRecreated as recreated:
            _fail(recreated)
        _fail(error)

    vitals.beat(LOOP, REBALANCE)
    agents = Agents(settings, local.folder, vitals, progress, watch, fail)
    gc.freeze()  # Faust collects at every rebalance; what is loaded by now stays anyway
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, setattr, vitals, "stopping", True)
    jobs = [agents.start(), agents.member.raise_refusal(), thin_history(settings, agents.windowing)]
    if settings.redis.url:
        jobs.append(keep_redis(view, agents.windowing, vitals))
    tasks = [asyncio.ensure_future(job) for job in jobs]
    while not vitals.stopping:
        vitals.beat(LOOP)
        await asyncio.sleep(0.1)
        faults = [task.exception() for task in tasks if task.done()]
        for fault in filter(None, [agents.app.crash_reason, *faults]):
            fail(_explain(fault, settings))
    with suppress(TimeoutError):  # a stop without a checkpoint loses nothing either
        await asyncio.wait_for(_stop(agents, local), _STOP_SECONDS)


def _explain(error: BaseException, settings: Settings) -> BaseException:
    if isinstance(error, InvalidSessionTimeoutError):
        return HotventError(
            f"the broker refuses worker.session_timeout={settings.worker.session_timeout}; keep it "
            "within its group.min.session.timeout.ms and group.max.session.timeout.ms, which are "
            "6s and 30m by default"
        )
    if isinstance(error, GroupAuthorizationFailedError):
        return HotventError(f"give this user the Read ACL on the group {Topics(settings).group}")
    return error


async def _stop(agents: Agents, local: LocalState) -> None:
    if agents.app.rebalancing:
        return
    if agents.windowing.window:
        await agents.windowing.finished.wait()
    agents.app.consumer.stop_flow()
    await agents.member.leave()
    await agents.table.data.stop()
    local.seal()


def _watchdog(vitals: Vitals) -> None:
    while not (stuck := vitals.stuck()):
        time.sleep(1)
        if not vitals.kafka_reachable:
            vitals.excuse()
    _fail(HotventError(f"the {stuck[0]} made no progress for {vitals.stall_timeout}"))


def _fail(error: BaseException) -> NoReturn:
    """End the process at once, so that no cleanup code can write anything half done.

    If a topic was made anew, or the broker was away for longer than the clients wait, start
    afresh in place.
    """
    cause = error.__cause__ if isinstance(error, ProducerSendError) else error
    if isinstance(cause, KafkaFailure | TimeoutError | TopicRecreated) or _is_passing(cause):
        _log.error("worker restarts", cause=repr(cause))
        _exit_on_sigterm()
        time.sleep(1)
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])  # until it is handled again
        os.execv(sys.executable, [*(word for word in sys.orig_argv if word != "--wait"), "--wait"])
    explained = isinstance(error, HotventError | KafkaError)
    _log.critical("worker failed", cause=str(error), exc_info=None if explained else error)
    os._exit(1)


def _exit_on_sigterm() -> None:
    """For the times when there is nothing to save."""
    signal.signal(signal.SIGTERM, lambda *_: os._exit(0))
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])


def _is_passing(error: BaseException | None) -> bool:
    """Faust's assignor fails an assertion while a member recalls partitions of a deleted topic."""
    return isinstance(error, KafkaError) and (
        error.retriable
        or "Timeout" in type(error).__name__
        or isinstance(error.__cause__, AssertionError)
    )
