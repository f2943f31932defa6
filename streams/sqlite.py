"""SQLite files that carry the version of their format."""

import shutil
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from hotvent.config.errors import HotventError

# A full disk or quota gives any of these, by what was being written.
_DISK_FAULTS = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)


def open_database(
    path: Path, version: int, tables: str, pragmas: str = "", upgrades: Mapping[int, str] = {}
) -> sqlite3.Connection:
    """Open a file, or make it with its tables. Only its owner may read a new one.

    `upgrades` has the script that brings each older version to this one. Any other version
    raises `sqlite3.DatabaseError`.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(0o600)  # a feed's address, for one, may hold a credential
    database = sqlite3.connect(path, check_same_thread=False)
    try:
        database.executescript(pragmas)
        (found,) = database.execute("PRAGMA user_version").fetchone()
        if script := upgrades.get(found) if found else tables:
            database.executescript(f"BEGIN; {script} PRAGMA user_version = {version}; COMMIT;")
        elif found != version:
            raise sqlite3.DatabaseError(f"it has format {found}, not {version}")
    except sqlite3.Error:
        database.close()
        raise
    return database


@contextmanager
def explained(path: Path, advice: str) -> Iterator[None]:
    """Turn SQLite's errors into one line. `advice` is for those that are not the disk's fault."""
    try:
        yield
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DISK_FAULTS:
            free = shutil.disk_usage(next(filter(Path.exists, [path, *path.parents]))).free
            advice = (
                f"its disk has {free / 1e6:,.0f} MB of free space. Make room, or mend the quota "
                "or the disk, and start again: what was stored is safe"
            )
        raise HotventError(f"cannot use {path}: {error}; {advice}") from error
