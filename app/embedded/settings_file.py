"""Follows the corrections in the settings file."""

import time

import structlog
from msgspec.structs import replace

from hotvent.config.errors import HotventError
from hotvent.config.loading import SettingsOrigin
from hotvent.config.settings import Settings

_POLL_SECONDS = 0.5
_log = structlog.get_logger("hotvent.run")


class SettingsFile:
    """It is read once it has stopped changing: a half-written file would drop corrections."""

    def __init__(self, settings: Settings, origin: SettingsOrigin) -> None:
        self.settings, self._path, self._load = settings, origin.path, origin.load
        self._seen: tuple[int, ...] | None = None
        self._read: tuple[int, ...] | None = None
        self._next_poll = 0.0

    def has_new_corrections(self) -> bool:
        """Put the file's corrections into `settings`, and tell whether they have changed."""
        if not self._path or time.monotonic() < self._next_poll:
            return False
        self._next_poll = time.monotonic() + _POLL_SECONDS
        try:
            stat = self._path.stat() if self._path.is_file() else None
            before, self._seen = self._seen, stat and (stat.st_ino, stat.st_mtime_ns, stat.st_size)
            if not self._seen or self._seen != before or self._seen == self._read:
                return False
            self._read, loaded = self._seen, self._load()
        except (HotventError, OSError) as error:
            _log.error("the settings file is passed over until it is mended", cause=str(error))
            return False
        old, self.settings = self.settings, replace(self.settings, corrections=loaded.corrections)
        if loaded != self.settings:
            _log.warning("settings other than corrections have changed; they need a restart")
        if changed := old != self.settings:
            _log.info("new corrections are in force from the next tick")
        return changed
