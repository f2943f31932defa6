"""Records from files."""

import gzip
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from hotvent.analysis.records import Document, Record
from hotvent.config.settings import Settings
from hotvent.streams.decoding import BadRecord, Decoder


class Problem(NamedTuple):
    """A record that was left out."""

    file: str
    line: int
    cause: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.cause}"


Report = Callable[[Problem], None]


def read_sorted(paths: Sequence[Path], settings: Settings, report: Report) -> Iterator[Record]:
    """Yield the records of all the files in order of time; those of one time in file order."""
    decoder, records = Decoder(settings), []
    for path, number, line in _lines(paths):
        try:
            records.append(decoder.decode(line))
        except BadRecord as error:
            report(Problem(str(path), number, str(error)))
    yield from sorted(records, key=lambda record: record.time)


def read_documents(paths: Sequence[Path], settings: Settings, report: Report) -> Iterator[Document]:
    """Yield the texts of the files in file order. They need no dates."""
    for path, number, line in _lines(paths):
        try:
            yield msgspec.json.decode(line, type=Document)
        except msgspec.MsgspecError as error:
            report(Problem(str(path), number, str(error)))


def _lines(paths: Sequence[Path]) -> Iterator[tuple[Path, int, bytes]]:
    for path in paths:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as lines:
            yield from ((path, n, line) for n, line in enumerate(lines, 1) if line.strip())
