"""The history's file: its tables, its version, and the form of the values in it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

import msgspec
from isal import isal_zlib

from hotvent.analysis.text.characters import fold
from hotvent.config.errors import HotventError
from hotvent.streams.sqlite import explained, open_database

FORMAT_VERSION = 1

T = TypeVar("T")

# `time` is epoch seconds. `at`, `day` and `hour` keep the zone that the tick was published in.
# Endings and alerts stand apart from their ticks, so they outlive a tick that is thinned out.
_TABLES = """
CREATE TABLE ticks (time INTEGER PRIMARY KEY, at TEXT, day TEXT, hour INT, articles INT, heat REAL);
CREATE INDEX ticks_by_hour ON ticks (hour);
CREATE TABLE snapshots (time INTEGER PRIMARY KEY REFERENCES ticks ON DELETE CASCADE,
    terms BLOB, topics BLOB);
CREATE TABLE term_points (time INT REFERENCES ticks ON DELETE CASCADE, rank INT,
    folded TEXT, term TEXT, score REAL, articles INT, topic_id TEXT,
    PRIMARY KEY (time, rank)) WITHOUT ROWID;
CREATE INDEX term_points_by_term ON term_points (folded, time);
CREATE TABLE topic_points (time INT REFERENCES ticks ON DELETE CASCADE, rank INT,
    id TEXT, label TEXT, heat REAL, article_count INT, stage TEXT,
    PRIMARY KEY (time, rank)) WITHOUT ROWID;
CREATE INDEX topic_points_by_topic ON topic_points (id, time);
CREATE TABLE topics (id TEXT PRIMARY KEY, time INT, topic BLOB);
CREATE INDEX topics_by_time ON topics (time);
CREATE TABLE phrases (id TEXT REFERENCES topics ON DELETE CASCADE, naming INT, folded TEXT,
    PRIMARY KEY (id, naming, folded)) WITHOUT ROWID;
CREATE TABLE endings (time INT, topic BLOB);
CREATE INDEX endings_by_time ON endings (time);
CREATE TABLE alerts (id TEXT PRIMARY KEY, time INT, topic_id TEXT, alert BLOB);
CREATE INDEX alerts_by_time ON alerts (time);
CREATE TABLE progress (name TEXT PRIMARY KEY, content BLOB);
CREATE TABLE receipts (time INT, digest INT, PRIMARY KEY (time, digest)) WITHOUT ROWID;
"""
_PRAGMAS = "PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON"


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
        closing(open_database(_file(folder), FORMAT_VERSION, _TABLES, _PRAGMAS)) as database,
    ):
        yield database


def open_for_reading(folder: Path) -> sqlite3.Connection:
    """Open a history that a writer has made. Readers see only what it has committed."""
    return sqlite3.connect(_file(folder), check_same_thread=False)


def pack(value: object) -> bytes:
    return isal_zlib.compress(msgspec.json.encode(value), 1)


def unpack(content: bytes, kind: type[T]) -> T:
    return msgspec.json.decode(isal_zlib.decompress(content), type=kind)


# The same terms and headlines come back tick after tick.
folded = lru_cache(maxsize=4096)(fold)


def _file(folder: Path) -> Path:
    return folder / "history.sqlite"


@contextmanager
def _lock(folder: Path) -> Iterator[None]:
    """Hold a lock that the system gives back however the process ends."""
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
