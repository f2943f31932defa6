"""The log of alerts for one process, in a SQLite file."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext
from functools import partial
from pathlib import Path

import msgspec

from hotvent.analysis.snapshots import Alert, channel_of
from hotvent.config.settings import Settings
from hotvent.delivery.dispatcher import dispatch
from hotvent.delivery.queues import Attempt, DeliverAlerts
from hotvent.delivery.routing import LoggedAlert
from hotvent.delivery.tick_sources import FolderTicks
from hotvent.streams.sqlite import explained, open_database

FORMAT_VERSION = 1

# The position `NAME/briefing` is the time of a destination's last briefing.
_TABLES = """
CREATE TABLE alerts (
    position INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT UNIQUE, raised REAL, alert BLOB
);
CREATE TABLE places (destination TEXT PRIMARY KEY, position INTEGER);
"""
_BATCH = 500

Redact = Callable[[list[Alert]], list[Alert]]


@contextmanager
def dispatching(
    settings: Settings, path: Path, redact: Redact = list
) -> Iterator[Callable[[Sequence[Alert]], None]]:
    """Deliver from the outbox at `path`, and yield the function that puts alerts in it.

    Before each attempt, `redact` takes out what was withdrawn while the alerts waited.
    Briefings are made from the histories beside the outbox.
    """
    if not settings.alerts.destinations:
        yield lambda alerts: None
        return
    with (
        closing(Outbox(settings, path)) as outbox,
        dispatch(
            settings,
            lambda to: nullcontext(
                _OutboxQueue(outbox, to.name, settings.channels_for(to), redact)
            ),
            FolderTicks(path.parent),
            grace=5,
        ),
    ):
        yield outbox.add


class Outbox:
    """Alerts in the order they were raised, and each destination's position among them."""

    def __init__(self, settings: Settings, path: Path) -> None:
        self._wait, self._lock = settings.alerts.wait, threading.Lock()
        self._explained = partial(explained, path, "move it away to start an empty outbox")
        with self._explained():
            self._db = open_database(path, FORMAT_VERSION, _TABLES)
        with self._explained(), self._db:  # a new destination starts at the end
            self._db.executemany(
                "INSERT OR IGNORE INTO places SELECT ?, coalesce(max(position), 0) FROM alerts",
                [(destination.name,) for destination in settings.alerts.destinations],
            )

    def add(self, alerts: Sequence[Alert]) -> None:
        """Return once the alerts are on disk. One that is there already is skipped."""
        if not alerts:
            return
        now = time.time()
        with self._explained(), self._lock, self._db:
            self._db.execute("DELETE FROM alerts WHERE raised < ?", (now - 2 * self._wait,))
            self._db.executemany(
                "INSERT OR IGNORE INTO alerts (id, raised, alert) VALUES (?, ?, ?)",
                [(alert.id, now, msgspec.json.encode(alert)) for alert in alerts],
            )

    def waiting(self, destination: str) -> list[LoggedAlert]:
        with self._lock:
            rows = self._db.execute(
                "SELECT position, raised, alert FROM alerts WHERE position > "
                "(SELECT position FROM places WHERE destination = ?) ORDER BY position LIMIT ?",
                (destination, _BATCH),
            ).fetchall()
        return [
            LoggedAlert(position, raised, msgspec.json.decode(alert, type=Alert))
            for position, raised, alert in rows
        ]

    def position_of(self, name: str) -> int:
        with self._lock:
            query = "SELECT ifnull(max(position), 0) FROM places WHERE destination = ?"
            position: int = self._db.execute(query, [name]).fetchone()[0]
        return position

    def store_position(self, name: str, position: int) -> None:
        with self._explained(), self._lock, self._db:
            self._db.execute("REPLACE INTO places VALUES (?, ?)", (name, position))

    def close(self) -> None:
        with self._lock:
            self._db.close()


class _OutboxQueue:
    def __init__(
        self, outbox: Outbox, destination: str, channels: Sequence[str], redact: Redact
    ) -> None:
        self._outbox, self._destination, self._redact = outbox, destination, redact
        self._channels, self._briefing = channels, f"{destination}/briefing"

    async def offer(self, deliver: DeliverAlerts) -> None:
        entries = self._outbox.waiting(self._destination)
        # Only its own channels' alerts are sent, and a removed channel may have no history.
        own = [entry.alert for entry in entries if channel_of(entry.alert) in self._channels]
        redacted = {alert.id: alert for alert in self._redact(own)}
        entries = [old._replace(alert=redacted.get(old.alert.id, old.alert)) for old in entries]
        if entries and (done := await deliver(entries)):
            self._outbox.store_position(self._destination, entries[done - 1].position)

    async def last_briefing(self) -> int:
        return self._outbox.position_of(self._briefing)

    async def send_briefing(self, due: int, attempt: Attempt) -> None:
        if await self.last_briefing() < due and await attempt():
            self._outbox.store_position(self._briefing, due)
