"""Sends a destination its channels' briefings at set times of day, each once."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple, TypeVar

import structlog

from hotvent.config.alerts import Destination
from hotvent.config.settings import Settings
from hotvent.config.values import DAY, HOUR, MINUTE
from hotvent.delivery.deliverer import Deliverer
from hotvent.delivery.messages import Notification, briefing_messages
from hotvent.delivery.queues import Queue
from hotvent.delivery.tick_sources import TickSource
from hotvent.history.index import is_indexed_before
from hotvent.reports.briefing import read_briefing

_POLL = 3
# How long to wait for a tick that does not come: a quiet stream publishes only on the hour, and
# one that is further behind may belong to a process that is still starting.
_WAIT_IF_QUIET, _WAIT_IF_BEHIND = 2 * MINUTE, 15 * MINUTE
_DRAFT_LIFE = 5 * MINUTE
"""A briefing that waits for its destination is then made again, without what has been withdrawn."""

T = TypeVar("T")


class _Draft(NamedTuple):
    messages: dict[str, Notification]
    """By channel."""
    made_at: float


class Schedule:
    """A missed briefing is sent only if it is the latest. It is made in the background."""

    def __init__(
        self,
        destination: Destination,
        settings: Settings,
        ticks: TickSource,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self._to, self._settings, self._ticks = destination, settings, ticks
        self._deliverer, self._clock = Deliverer(destination, settings, clock), clock
        self._spacing = max(settings.every, HOUR)
        self._draft: asyncio.Task[_Draft] | None = None
        # The times of briefings: the last that was drafted, sent, and found in the queue's store.
        self._drafted = self._sent = self._stored = 0
        self._sent_by_channel: dict[str, int] = {}

    async def step(self, queue: Queue) -> None:
        """Take the next step toward the briefing that is due, if one is."""
        if not self._to.briefings or (due := self._last_due()) <= self._stored:
            return
        if not self._draft or self._drafted != due:
            await self._begin(queue, due)
        elif self._draft.done() and self._deliverer.is_free():
            await self._send(queue, due, self._draft)

    def _last_due(self) -> int:
        now, zone = self._clock(), self._deliverer.sender.zone
        days = [datetime.fromtimestamp(now, zone).date() - timedelta(back) for back in (0, 1)]
        times = (
            datetime.combine(day, at, zone).timestamp()
            for day in days
            for at in self._to.briefing_times
        )
        return int(max((due for due in times if due <= now), default=0))

    async def _begin(self, queue: Queue, due: int) -> None:
        if self._draft:
            self._draft.cancel()
        self._draft = None
        if (stored := await queue.last_briefing()) is None:
            return
        self._stored = stored
        if not stored:  # a new destination gets only a recent briefing
            await queue.send_briefing(
                int(self._clock()) - self._settings.alerts.backfill_after, _accepted
            )
        elif stored < due == self._sent:  # storing failed after it was sent
            await queue.send_briefing(due, _accepted)
        elif stored < due:
            self._draft, self._drafted = asyncio.create_task(self._make(due)), due

    async def _send(self, queue: Queue, due: int, draft: asyncio.Task[_Draft]) -> None:
        """Make one attempt, with the first channel that has not been sent."""
        (messages, made_at), self._draft = draft.result(), None
        waiting = [channel for channel in messages if self._sent_by_channel.get(channel) != due]

        async def attempt() -> bool:
            if waiting and await self._deliverer.deliver_briefing(messages[waiting[0]]):
                self._sent_by_channel[waiting.pop(0)] = due
            if waiting:
                self._draft = draft
            else:
                self._sent = due
            return not waiting

        if self._clock() - made_at < _DRAFT_LIFE:
            await queue.send_briefing(due, attempt)

    async def _make(self, due: int) -> _Draft:
        """A channel that has published nothing has no briefing, and delays no other."""
        while not (channels := await self._retrying(self._published_channels)):
            await asyncio.sleep(_POLL)
        ticks = await asyncio.gather(
            *(self._retrying(partial(self._await_tick, channel, due)) for channel in channels)
        )
        messages = {}
        for channel, tick in zip(channels, ticks, strict=True):
            make = partial(asyncio.to_thread, self._message, channel, due, tick)
            while not (message := await self._retrying(make)):
                await asyncio.sleep(_POLL)
            messages[channel] = message
        return _Draft(messages, self._clock())

    async def _published_channels(self) -> list[str]:
        channels, last_tick = self._settings.channels_for(self._to), self._ticks.last_tick
        return [channel for channel in channels if await asyncio.to_thread(last_tick, channel)]

    async def _retrying(self, step: Callable[[], Awaitable[T]]) -> T:
        while True:
            try:
                return await step()
            except Exception as error:  # a broker or a disk that fails now may work later
                log = structlog.get_logger().bind(destination=self._to.name)
                log.warning("cannot make the briefing", cause=repr(error))
                await asyncio.sleep(MINUTE)

    async def _await_tick(self, channel: str, due: int) -> int:
        """Return the last tick, once it is the briefing's or a later one, or no more are coming."""
        last, seen_at, settings = 0, 0.0, self._settings
        last_tick = partial(self._ticks.last_tick, channel)
        while (tick := await asyncio.to_thread(last_tick)) <= due - settings.every:
            longest_wait = _WAIT_IF_QUIET if tick > due - self._spacing else _WAIT_IF_BEHIND
            if tick != last:
                last, seen_at = tick, self._clock()
            elif tick and self._clock() - seen_at > settings.lateness + longest_wait:
                break
            await asyncio.sleep(_POLL)
        return tick

    def _message(self, channel: str, due: int, last_tick: int) -> Notification | None:
        """Return the longest form that fits, or None while the search index is behind."""
        to, sender, lists = self._to, self._deliverer.sender, self._settings.alerts.watchlists
        watchlists = [one for one in lists if one.name in to.watchlists or not to.watchlists]
        since = min(due, last_tick) - 2 * (DAY + self._spacing)
        with self._ticks.history(channel, since, searchable=bool(watchlists)) as history:
            tick = history.in_force(due) or history.after(due)
            if watchlists and not is_indexed_before(history.database, tick):
                return None
            briefing = read_briefing(history, tick, watchlists, to.mute)
        due_at, spacing = datetime.fromtimestamp(due, sender.zone), timedelta(seconds=self._spacing)
        for message in briefing_messages(briefing, channel, due_at, spacing, to):
            if sender.fits(message):
                break
        return message


async def _accepted() -> bool:
    return True
