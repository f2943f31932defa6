"""The window agent: batches of rows to published ticks. One worker at a time holds it."""

import asyncio
import math
import time
from typing import Any

import msgspec
import structlog

from hotvent.agents.checkpoints import Checkpoints
from hotvent.agents.driver import Member
from hotvent.agents.metrics import CHECKPOINT_SECONDS, TICK_SECONDS
from hotvent.agents.outlet import Outlet
from hotvent.agents.positions import GapReader, Position
from hotvent.agents.tick_writer import TickWriter
from hotvent.agents.vitals import WINDOW, Vitals
from hotvent.agents.window import Closed, TooOld, Window
from hotvent.config.settings import Settings
from hotvent.config.values import MINUTE
from hotvent.streams.kafka.dead_letters import originals
from hotvent.streams.kafka.messages import Batch, Mark, NeedsRebuild, unpack
from hotvent.streams.kafka.progress import PROGRESS_KEY
from hotvent.streams.kafka.publishing import Outgoing
from hotvent.streams.kafka.reading import Message
from hotvent.streams.kafka.topics import Topics
from hotvent.streams.late_records import TooLate

_TURN_SECONDS = 0.2
_QUIET_CHECKPOINT_SECONDS = 5 * MINUTE
# A checkpoint is held in memory whole, and is about as large as the rows since the last.
_CHECKPOINT_BYTES = 2**27
_log = structlog.get_logger()


class WindowAgent:
    """Publishes first and checkpoints later: what a crash makes it publish again is the same."""

    _checkpoints: Checkpoints
    _writer: TickWriter
    _position: Position

    def __init__(
        self,
        settings: Settings,
        table: Any,
        member: Member,
        outlet: Outlet,
        vitals: Vitals,
        rows_id: str,
    ) -> None:
        self._settings, self._table, self._member, self._outlet = settings, table, member, outlet
        self._topics, self._vitals, self._rows_id = Topics(settings), vitals, rows_id
        self._gaps = GapReader(settings)
        self._assigned: Position | None = None
        self._reported_at = 0.0
        self.window: Window | None = None
        self.checkpointing = asyncio.Lock()
        self.finished = asyncio.Event()
        """Set once it has stored its last checkpoint, after the worker began to stop."""
        self._offset = self._unsaved_bytes = 0
        self._saved_at, self._saved_clock = -math.inf, 0

    def start(self) -> int:
        """Return the offset from which it will most likely go on."""
        return max(Checkpoints(self._table).manifest().offset, self._offset if self.window else 0)

    def assign(self, position: Position | None) -> None:
        self._assigned, self._vitals.restoring = position, bool(position)

    def probed(self) -> None:
        if self._assigned and self._assigned.offset == self._assigned.end:
            self._vitals.beat(WINDOW)

    async def take(self, message: Message, more: bool) -> None:
        """While `more` messages are at hand, report only now and then."""
        if not (position := self._assigned) or self.finished.is_set():
            return
        if self._vitals.restoring or not self.window:
            self._restore()
            self._position, position.offset, self._vitals.restoring = position, self._offset, False
        window = self.window
        assert window
        while position.offset <= message.offset and self._may_go_on():
            for record in (await self._gaps.next(position, [message])).records:
                if self._may_go_on():
                    await self._take(window, unpack(record.value or b"", Batch | Mark))  # type: ignore[arg-type]
                    position.offset = self._offset = record.offset + 1
                    self._unsaved_bytes += len(record.value or b"")
            if not more or time.monotonic() > self._reported_at + _TURN_SECONDS:
                await self._report(window)
        if self._vitals.stopping and not self.finished.is_set():
            await self._report(window)

    def _may_go_on(self) -> bool:
        return not (self._position.revoked or self._vitals.stopping)

    async def _report(self, window: Window) -> None:
        """Publish the ticks, then the progress, and then a checkpoint if one is due."""
        if not await self._writer.flush(self._still_ours) or self._position.revoked:
            return
        progress = msgspec.json.encode(window.progress(time.time()))
        await self._outlet.deliver([Outgoing(self._topics.progress, PROGRESS_KEY, progress)])
        self._reported_at = time.monotonic()
        self._vitals.beat(WINDOW)
        if (stopping := self._vitals.stopping) or self._checkpoint_is_due(window):
            await self._checkpoint(window)
        if stopping:
            self.finished.set()

    def _restore(self) -> None:
        """Take up the last checkpoint, unless the window in memory has got at least as far."""
        started, self._checkpoints = time.monotonic(), Checkpoints(self._table)
        manifest = self._checkpoints.manifest()
        if manifest.topic_id not in ("", self._rows_id):
            raise NeedsRebuild(
                f"{self._topics.rows} was made anew, so the state has lost its place"
            )
        if not self.window or manifest.offset > self._offset or not self._writer.is_last_writer():
            self._writer = TickWriter(self._settings, self._outlet.deliver)
            self.window = Window(self._settings, self._checkpoints.read(manifest))
            self._offset, self._saved_clock = manifest.offset, self.window.detector.clock
            seconds = round(time.monotonic() - started, 3)
            _log.info("state restored", parts=len(manifest.parts), seconds=seconds)

    async def _take(self, window: Window, message: Batch | Mark) -> None:
        turn = started = time.monotonic()
        for outcome in window.take(message):
            if isinstance(outcome, Closed):
                TICK_SECONDS.observe(time.monotonic() - started)
                self._writer.unsent.append(outcome)
            else:
                await self._reject(outcome)
            if time.monotonic() > turn + _TURN_SECONDS:
                await self._writer.flush(self._still_ours)
                self._vitals.excuse()
                turn = time.monotonic()
            started = time.monotonic()

    async def _still_ours(self) -> bool:
        position = self._position
        offsets = {position.partition: position.offset}
        return not position.revoked and await self._member.commit(offsets) and not position.revoked

    async def _reject(self, old: TooOld) -> None:
        messages = await asyncio.to_thread(originals, self._settings, old.lane, old.offsets)
        await self._outlet.reject([(message, TooLate(self._settings)) for message in messages])

    def _checkpoint_is_due(self, window: Window) -> bool:
        """Prefer the moment after a tick, when the next is furthest away."""
        age, every = time.monotonic() - self._saved_at, self._settings.worker.checkpoint_every
        if window.detector.clock != self._saved_clock:
            return age >= every or self._unsaved_bytes > _CHECKPOINT_BYTES or not self._saved_clock
        return age >= max(every, _QUIET_CHECKPOINT_SECONDS)

    async def _checkpoint(self, window: Window) -> None:
        async with self.checkpointing:
            with CHECKPOINT_SECONDS.time():
                await self._checkpoints.write(
                    self._rows_id, self._offset, window.save, self._still_ours
                )
        self._saved_at, self._saved_clock = time.monotonic(), window.detector.clock
        self._unsaved_bytes = 0
