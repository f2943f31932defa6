"""The full-text index of the archive. It is updated after commits, so no tick waits for it."""

import sqlite3

import msgspec

from hotvent.history.database import as_json
from hotvent.history.tables import KEY_BITS
from hotvent.history.words import tokens_of

_BATCH = 2000
_POSITION = "(SELECT serial FROM position)"
_LAST_SERIAL = "ifnull((SELECT seq FROM sqlite_sequence WHERE name = 'unindexed'), 0)"
_COLUMNS = "json_extract(value, '$[0]'), json_extract(value, '$[1]'), json_extract(value, '$[2]')"
_ADD = f"INSERT INTO tokens (rowid, title, lead) SELECT {_COLUMNS} FROM json_each(?)"
_REMOVE = (
    f"INSERT INTO tokens (tokens, rowid, title, lead) SELECT 'delete', {_COLUMNS} FROM json_each(?)"
)


def update_index(database: sqlite3.Connection) -> bool:
    """Index the next batch of committed changes, and tell whether there were any.

    It needs a connection of its own. A batch is read and written in single statements, because
    sqlite3 releases the GIL at every row, and a busy thread holds it for milliseconds.
    """
    (batch,) = database.execute(
        "SELECT json_group_array(json_array(serial, key, added, title, lead)) FROM ("
        f" SELECT * FROM unindexed WHERE serial > {_POSITION} ORDER BY serial LIMIT {_BATCH})"
    ).fetchone()
    changes = sorted(msgspec.json.decode(batch, type=list[tuple[int, int, int, str, str]]))
    if not changes:
        return False
    removed, added = {}, {}
    for _, key, is_added, title, lead in changes:
        if is_added:
            added[key] = title, lead
        elif not added.pop(key, None):
            removed[key] = title, lead
    with database:
        database.execute(_REMOVE, [_tokenized(removed)])
        database.execute(_ADD, [_tokenized(added)])
        database.execute("UPDATE position SET serial = ?", [changes[-1][0]])
    database.execute("PRAGMA wal_checkpoint")
    return True


def forget_indexed(database: sqlite3.Connection) -> None:
    """Delete the changes that have been indexed from their log. The caller commits."""
    database.execute(f"DELETE FROM unindexed WHERE serial <= {_POSITION}")


def check_index(database: sqlite3.Connection) -> None:
    """Start the index anew if it cannot go on from the log, as when its file was deleted."""
    first = f"ifnull((SELECT min(serial) - 1 FROM unindexed), {_LAST_SERIAL})"
    if database.execute(f"SELECT {_POSITION} BETWEEN {first} AND {_LAST_SERIAL}").fetchone()[0]:
        return
    with database:
        database.execute("INSERT INTO tokens (tokens) VALUES ('delete-all')")
        database.execute(f"UPDATE position SET serial = {_LAST_SERIAL}")
        database.execute("DELETE FROM unindexed")
        database.execute("INSERT INTO unindexed SELECT NULL, key, 1, title, lead FROM articles")


def count_unindexed(database: sqlite3.Connection) -> int:
    count: int = database.execute(f"SELECT max(0, {_LAST_SERIAL} - {_POSITION})").fetchone()[0]
    return count


def is_indexed_before(database: sqlite3.Connection, time: int) -> bool:
    """Tell whether every article that was published before a time can be found."""
    query = f"SELECT 1 FROM unindexed WHERE serial > {_POSITION} AND added AND key < ?"
    return not database.execute(query, [time << KEY_BITS]).fetchone()


def _tokenized(texts: dict[int, tuple[str, str]]) -> str:
    """FTS5 writes a new segment whenever a key is lower than the last, so they are sorted."""
    return as_json([(key, *map(tokens_of, texts[key])) for key in sorted(texts)])
