"""Digests of the records already read from files, so that a second reading skips them."""

import math
import sqlite3
from collections import Counter

import msgspec
from xxhash import xxh3_64_intdigest

from hotvent.analysis.records import Article, Record


class SeenRecords:
    """One reading of the files, in order of time. The digests are committed with the history."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._time, self._copies = 0, Counter[bytes]()
        self._earliest = math.inf

    def is_new(self, record: Record) -> bool:
        """Store the record's digest, and return False if an earlier reading stored it."""
        if record.time != self._time:
            self._time, self._copies = record.time, Counter()
        self._earliest = min(self._earliest, record.time)
        # Stored digests may be from before articles had a section.
        bare = (
            msgspec.structs.replace(record, section="") if isinstance(record, Article) else record
        )
        content = msgspec.msgpack.encode(bare)
        # A second copy in one reading is new: it may undo an edit that stands between the two.
        self._copies[content] += 1
        digest = xxh3_64_intdigest(content, self._copies[content]) >> 1
        query = "INSERT OR IGNORE INTO receipts VALUES (?, ?)"
        return bool(self._database.execute(query, (record.time, digest)).rowcount)

    def forget(self, before: int) -> None:
        """Drop digests from before a time, unless the files still reach back that far."""
        query = "DELETE FROM receipts WHERE time < ?"
        self._database.execute(query, (min(before, self._earliest),))
