"""SQLite files that carry the version of their format."""

import sqlite3
from pathlib import Path


def open_database(path: Path, version: int, tables: str, pragmas: str = "") -> sqlite3.Connection:
    """Open a file, or make it with its tables. Another version raises `sqlite3.DatabaseError`.

    Only its owner may read a new file: a feed's address, for one, may hold a credential.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(0o600)
    database = sqlite3.connect(path, check_same_thread=False)
    try:
        database.executescript(pragmas)
        (found,) = database.execute("PRAGMA user_version").fetchone()
        if not found:
            database.executescript(f"BEGIN; {tables} PRAGMA user_version = {version}; COMMIT;")
        elif found != version:
            raise sqlite3.DatabaseError(f"it has format {found}, not {version}")
    except sqlite3.Error:
        database.close()
        raise
    return database
