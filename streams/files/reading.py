"""Records from files of any format, or from standard input, which is the path `-`."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from hotvent.analysis.records import Document, Record, Watermark
from hotvent.config.settings import Settings
from hotvent.streams.decoding import BadRecord, Decoder
from hotvent.streams.files.formats import Located, located_fields
from hotvent.streams.files.lone_dates import without_lone_dates
from hotvent.streams.files.meter import Meter, OnProgress
from hotvent.streams.files.problems import Problem, Report
from hotvent.streams.files.sorting import Entry, in_order
from hotvent.streams.files.source import open_source
from hotvent.streams.watermarks import with_watermarks


def read_stream(
    paths: Sequence[Path], settings: Settings, report: Report, progress: OnProgress | None = None
) -> Iterator[Record | Watermark]:
    """Yield the records of all the files, and the watermarks that close their ticks."""
    return with_watermarks(read_sorted(paths, settings, report, progress), settings)


def read_sorted(
    paths: Sequence[Path], settings: Settings, report: Report, progress: OnProgress | None = None
) -> Iterator[Record]:
    """Yield the records of all the files in order of time; those of one time in file order."""
    meter = Meter(paths, progress)
    return sorted_records(read_located(paths, settings, report, meter), settings, report, meter)


def read_documents(
    paths: Sequence[Path], settings: Settings, report: Report, progress: OnProgress | None = None
) -> Iterator[Document]:
    """Yield the texts of the files in file order. They need no dates; plain text is one text."""
    decoder, meter = Decoder(settings), Meter(paths, progress)
    for file, line, fields in read_located(paths, settings, report, meter, dated=False):
        try:
            if document := decoder.document(fields):
                yield document
        except BadRecord as error:
            report(Problem(file, line, str(error)))


def read_located(
    paths: Sequence[Path],
    settings: Settings,
    report: Report,
    meter: Meter | None = None,
    dated: bool = True,
) -> Iterator[Located]:
    """Yield the fields of each record in file order, with its file and line."""
    meter = meter or Meter(paths)
    for path in paths:
        with open_source(path, settings.input.encoding, meter.on_bytes) as source:
            yield from located_fields(source, settings.input.fields, report, dated)


def sorted_records(
    located: Iterable[Located], settings: Settings, report: Report, meter: Meter | None = None
) -> Iterator[Record]:
    """Decode records, put them in order of time, and set lone dates aside."""
    entries = (meter or Meter()).around(in_order, _entries(located, settings, report))
    return without_lone_dates(entries, settings, report)


def _entries(located: Iterable[Located], settings: Settings, report: Report) -> Iterator[Entry]:
    decoder = Decoder(settings)
    for file, line, fields in located:
        try:
            record = decoder.record(fields)
        except BadRecord as error:
            report(Problem(file, line, str(error)))
        else:
            yield record.time, file, line, record
