"""An external merge sort of records by time."""

import heapq
import os
import tempfile
from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import IO

import msgspec

from hotvent.analysis.records import Article, Engagement, Record, Tombstone

LocatedRecord = tuple[int, str, int | None, Record]  # the time, the file, the line, the record

RUN_CHARACTERS = 40_000_000  # what is sorted in memory at once: about 100 MB
_RECORD_CHARACTERS = 250  # a record's size without its text
_BLOCK = 64
_KINDS: tuple[type[Record], ...] = (Article, Engagement, Tombstone)
_Stored = list[tuple[int, bytes, int | None, int, msgspec.Raw]]
_by_time = itemgetter(0)


def in_order(
    entries: Iterable[LocatedRecord], run_characters: int = RUN_CHARACTERS
) -> Iterator[LocatedRecord]:
    """Sort stably by time. What memory cannot hold waits in sorted runs in a temporary file."""
    with tempfile.SpooledTemporaryFile(1) as spill:  # nothing is created until it is needed
        runs: list[Iterator[LocatedRecord]] = []
        run: list[LocatedRecord] = []
        size = 0
        for entry in entries:
            run.append(entry)
            size += _size(entry[3])
            if size > run_characters:
                runs.append(_stored(sorted(run, key=_by_time), spill))
                run, size = [], 0
        # The last run is held to the end: texts freed one by one leave holes that slow malloc.
        yield from heapq.merge(*runs, sorted(run, key=_by_time), key=_by_time)


def _size(record: Record) -> int:
    text = len(record.title) + len(record.text) if isinstance(record, Article) else 0
    return text + _RECORD_CHARACTERS


def _stored(run: list[LocatedRecord], spill: IO[bytes]) -> Iterator[LocatedRecord]:
    """Write a run now, and return an iterator that reads it back a block at a time."""
    blocks = []
    for start in range(0, len(run), _BLOCK):
        block = [
            (time, os.fsencode(file), line, _KINDS.index(type(record)), record)
            for time, file, line, record in run[start : start + _BLOCK]
        ]
        blocks.append((spill.tell(), spill.write(msgspec.msgpack.encode(block))))
    return (entry for offset, size in blocks for entry in _read_block(spill, offset, size))


def _read_block(spill: IO[bytes], offset: int, size: int) -> list[LocatedRecord]:
    spill.seek(offset)
    return [
        (time, os.fsdecode(file), line, msgspec.msgpack.decode(record, type=_KINDS[kind]))
        for time, file, line, kind, record in msgspec.msgpack.decode(spill.read(size), type=_Stored)
    ]
