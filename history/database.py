"""The history's two files, and the form of the values in them."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

import msgspec
from isal import isal_zlib
from xxhash import xxh3_64_intdigest

from hotvent.analysis.text.characters import fold
from hotvent.config.errors import HotventError
from hotvent.history.tables import (
    FORMAT_VERSION,
    INDEX_TABLES,
    INDEX_VERSION,
    TABLES,
    UPGRADES,
)
from hotvent.streams.sqlite import explained, open_database

T = TypeVar("T")

_HISTORY, _INDEX = "history.sqlite", "index.sqlite"
_WAL = "PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = 67108864;"
_TEMPORARY = "PRAGMA temp_store = MEMORY;"
# The indexer's thread makes the checkpoints. The writer makes one only if that falls behind.
_PRAGMAS = f"{_WAL} {_TEMPORARY} PRAGMA foreign_keys = ON; PRAGMA wal_autocheckpoint = 16000;"


@contextmanager
def open_for_writing(folder: Path) -> Iterator[sqlite3.Connection]:
    """Open or make the history in a folder, which no other process may be writing to."""
    folder.mkdir(parents=True, exist_ok=True)
    advice = (
        "if that history is damaged or of another format, restore the folder, delete it to start "
        "again, or set another state_dir"
    )
    with (
        explained(folder, advice),
        _lock(folder),
        closing(
            open_database(folder / _HISTORY, FORMAT_VERSION, TABLES, _PRAGMAS, UPGRADES)
        ) as database,
    ):
        open_database(folder / _INDEX, INDEX_VERSION, INDEX_TABLES, _WAL).close()
        yield _with_index(database, folder)


def open_for_reading(folder: Path) -> sqlite3.Connection:
    """Open a history that a writer has made. Readers see only what it has committed."""
    database = sqlite3.connect(folder / _HISTORY, check_same_thread=False)
    database.execute(_TEMPORARY)
    return _with_index(database, folder)


def open_for_indexing(folder: Path) -> sqlite3.Connection:
    """Open the index, with the history attached.

    The other way round, `json_each` would hold a read lock on the history while the index is
    written, and the history's write-ahead log could not be emptied during a long backlog.
    """
    database = sqlite3.connect(folder / _INDEX, check_same_thread=False)
    database.execute("ATTACH ? AS history", [str(folder / _HISTORY)])
    return database


def pack(value: object) -> bytes:
    return isal_zlib.compress(msgspec.json.encode(value), 1)


def unpack(content: bytes, kind: type[T]) -> T:
    return msgspec.json.decode(isal_zlib.decompress(content), type=kind)


def as_json(value: object) -> str:
    """Return many values as one parameter, for `json_each`."""
    return msgspec.json.encode(value).decode()


def digest(text: str) -> int:
    return xxh3_64_intdigest(text.encode()) >> 1


# The same terms come back tick after tick.
folded = lru_cache(maxsize=4096)(fold)


def _with_index(database: sqlite3.Connection, folder: Path) -> sqlite3.Connection:
    """The index has a file of its own, so that writing it never locks the history."""
    database.execute("ATTACH ? AS search", [str(folder / _INDEX)])
    return database


@contextmanager
def _lock(folder: Path) -> Iterator[None]:
    """Hold a file lock, which the system releases however the process ends."""
    with closing(sqlite3.connect(folder / "lock", timeout=0)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise HotventError(
                f"another Hotvent process is using {folder}; stop it, or set another state_dir"
            ) from None
        yield
