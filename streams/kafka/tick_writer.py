"""Publishes ticks, so that a worker that has lost its partition cannot undo its successor's."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import Any

from hotvent.analysis.snapshots import Tick
from hotvent.config.channels import WHOLE_STREAM
from hotvent.config.settings import Settings
from hotvent.streams.kafka.assignments import assignments_end, put_newest_last
from hotvent.streams.kafka.history import closing_record, tick_records
from hotvent.streams.kafka.messages import Stamp
from hotvent.streams.kafka.publishing import Outgoing
from hotvent.streams.kafka.topics import Topics

Deliver = Callable[[Iterable[Outgoing]], Awaitable[Sequence[Any]]]


class TickWriter:
    """Writes one unbroken run of a channel's ticks. After a restore, make another."""

    def __init__(self, settings: Settings, deliver: Deliver, channel: str = WHOLE_STREAM) -> None:
        self._settings, self._topics, self._deliver = settings, Topics(settings, channel), deliver
        self.unsent: list[tuple[Tick, Stamp]] = []
        self._end, self._in_doubt = assignments_end(settings, channel), False

    def is_last_writer(self) -> bool:
        """Say whether the run can go on. Another worker may have repeated only a part of it."""
        end = assignments_end(self._settings, self._topics.channel)
        return end == self._end and not self._in_doubt

    async def flush(self, still_ours: Callable[[], Awaitable[bool]]) -> bool:
        """Deliver the unsent ticks, or keep them and return False if the partition is lost."""
        if not self.unsent:
            return True
        if not await still_ours():
            return False
        topics, start, ticks, self.unsent = self._topics, self._end, self.unsent, []
        records = [record for closed in ticks for record in tick_records(topics, *closed)]
        keys = set()
        for record, receipt in zip(records, await self._deliver(records), strict=True):
            if record.topic == topics.assignments:
                keys.add(record.key)
                self._end = max(self._end, receipt.offset + 1)
        await self._deliver(closing_record(topics, *closed, self._end) for closed in ticks)
        if keys and not await still_ours():  # it may have been frozen since it last asked
            self._in_doubt = True
            await asyncio.to_thread(put_newest_last, self._settings, start, keys, topics.channel)
        return True
