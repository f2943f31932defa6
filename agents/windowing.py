"""The window agent: batches of rows to published ticks. One worker at a time holds it."""

import asyncio
import math
import time
from typing import Any

import msgspec
import structlog

from hotvent.agents.checkpoints import Checkpoints
from hotvent.agents.driver import Cursor, Fetch
from hotvent.agents.metrics import CHECKPOINT_SECONDS, TICK_SECONDS
from hotvent.agents.outlet import Outlet
from hotvent.agents.tick_writer import TickWriter
from hotvent.agents.vitals import WINDOW, Vitals
from hotvent.agents.window import Closed, TooOld, Window
from hotvent.config.settings import Settings
from hotvent.config.values import MINUTE
from hotvent.streams.kafka.dead_letters import originals
from hotvent.streams.kafka.messages import Batch, Mark, NeedsRebuild, unpack
from hotvent.streams.kafka.progress import PROGRESS_KEY
from hotvent.streams.kafka.publishing import Outgoing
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
    _cursor: Cursor

    def __init__(
        self, settings: Settings, app: Any, table: Any, vitals: Vitals, rows_id: str
    ) -> None:
        self._settings, self._app, self._table, self._vitals = settings, app, table, vitals
        self._topics, self._rows_id = Topics(settings), rows_id
        self._outlet = Outlet(app, settings)
        self.window: Window | None = None
        self.checkpointing = asyncio.Lock()
        self.finished = asyncio.Event()
        """Set once it has stored its last checkpoint, after the worker began to stop."""
        self._offset = self._unsaved_bytes = 0
        self._saved_at, self._saved_clock = -math.inf, 0

    async def handle(self, fetches: list[Fetch]) -> None:
        ((cursor, records, _, _),) = fetches
        if cursor.revoked:
            return
        if cursor.offset is None:
            self._restore()
            self._cursor, cursor.offset = cursor, self._offset
        if not (window := self.window):
            return
        for record in records:
            if cursor.revoked or self._vitals.stopping:
                break
            await self._take(window, unpack(record.value or b"", Batch | Mark))  # type: ignore[arg-type]
            self._offset = record.offset + 1
            self._unsaved_bytes += len(record.value or b"")
        if not await self._writer.flush(self._still_ours) or cursor.revoked:
            cursor.offset, cursor.busy = self._offset, False
            return
        progress = msgspec.json.encode(window.progress(time.time()))
        await self._outlet.deliver([Outgoing(self._topics.progress, PROGRESS_KEY, progress)])
        cursor.offset = self._offset
        self._vitals.beat(WINDOW)
        if (stopping := self._vitals.stopping) or self._checkpoint_is_due(window):
            await self._checkpoint(window)
        if stopping:
            self.finished.set()
        else:
            cursor.busy = False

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
        return not self._cursor.revoked and await self._app.consumer.commit_cursors([self._cursor])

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
