"""The day as named parts of the state."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import accumulate, groupby

import numpy as np
from msgspec import Struct

from hotvent.analysis.arrays import split_bytes
from hotvent.analysis.parts import Part, named_by_content, pack, unpack
from hotvent.analysis.records import TermRow, as_meant
from hotvent.analysis.text.bags import bags_of
from hotvent.analysis.windows.day import Day
from hotvent.analysis.windows.entries import CELL, Entry, cells_of, lengths_of
from hotvent.analysis.windows.intake import tokens_of
from hotvent.analysis.windows.vocabulary import Vocabulary

_ARTICLES_PER_PART, _LABELS_PER_PART = 64, 1024
_STORED_CELL = np.dtype(
    [("key", "<u8"), ("dimension", "<i4"), ("weight", "<f4"), ("in_headline", "?")]
)


class _StoredEntry(Struct, array_like=True, gc=False):
    row: TermRow
    serial: int
    signature: bytes
    headline_terms: int
    has_number: bool
    is_copy: bool
    cells: int


def day_parts(day: Day, vocabulary: Vocabulary) -> Iterator[Part]:
    """Cluster labels change often and articles seldom, so they are stored in separate parts."""
    for run in _runs(day, _ARTICLES_PER_PART):
        # Serials only grow, and a run only loses articles and copies, so this name is unique.
        copies = sum([entry.is_copy for entry in run])
        name = f"articles/{run[0].serial:015}/{run[-1].serial}/{len(run)}/{copies}"
        yield name, partial(_packed, run, vocabulary)
    for run in _runs(day, _LABELS_PER_PART):
        labels = [(entry.event, entry.story, entry.topic) for entry in run]
        yield named_by_content(f"labels/{run[0].serial // _LABELS_PER_PART:012}", pack(labels))


def stored_entries(parts: Mapping[str, bytes], vocabulary: Vocabulary) -> list[Entry]:
    entries, labels = list[Entry](), list[tuple[int, int, int]]()
    for name in sorted(parts):
        if name.startswith("articles/"):
            entries += _unpacked(parts[name], vocabulary)
        elif name.startswith("labels/"):
            labels += unpack(parts[name], list[tuple[int, int, int]])
    for entry, own in zip(entries, labels, strict=True):
        entry.event, entry.story, entry.topic = own
    return entries


def _runs(day: Day, serials: int) -> Iterator[list[Entry]]:
    return (list(run) for _, run in groupby(day, lambda entry: entry.serial // serials))


def _packed(run: list[Entry], vocabulary: Vocabulary) -> bytes:
    vectors = [entry.vector for entry in run]
    cells = cells_of(vectors)
    stored = cells.astype(_STORED_CELL)
    stored["key"] = vocabulary.keys.take(cells["slot"])  # a restore numbers the slots anew
    articles = [
        _StoredEntry(
            e.row, e.serial, e.signature, e.headline_terms, e.has_number, e.is_copy, length
        )
        for e, length in zip(run, lengths_of(vectors), strict=True)
    ]
    return pack((articles, stored.tobytes()))


def _unpacked(part: bytes, vocabulary: Vocabulary) -> Iterator[Entry]:
    articles, content = unpack(part, tuple[list[_StoredEntry], bytes])
    bags = bags_of(*tokens_of(as_meant(each.row for each in articles)))
    slots, stored = vocabulary.enter(bags.keys), np.frombuffer(content, _STORED_CELL)
    cells = stored.astype(CELL)
    cells["slot"] = slots.take(bags.keys.searchsorted(stored["key"]))
    words = split_bytes(slots.take(bags.words), bags.bounds.tolist())
    vectors = split_bytes(cells, accumulate((each.cells for each in articles), initial=0))
    for a, own, vector in zip(articles, words, vectors, strict=True):
        yield Entry(
            a.row, a.serial, own, a.signature, vector, a.headline_terms, a.has_number, a.is_copy
        )
