"""Records from files of any format, or from standard input, which is the path `-`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import TypeVar

from hotvent.analysis.records import Document, Record, Watermark
from hotvent.config.settings import Settings
from hotvent.streams.decoding import BadRecord, Decoder
from hotvent.streams.decoding.errors import NoText
from hotvent.streams.decoding.objects import Fields
from hotvent.streams.files.date_outliers import DateOutliers
from hotvent.streams.files.formats import Located, located_fields
from hotvent.streams.files.problems import Problem, Report
from hotvent.streams.files.progress import OnProgress, ProgressCounter
from hotvent.streams.files.recorded import envelope_lines, is_recording, mixed
from hotvent.streams.files.sorting import LocatedRecord, in_order
from hotvent.streams.files.source import Source, open_source
from hotvent.streams.recordings import read_recording
from hotvent.streams.watermarks import with_watermarks

Stream = Iterator[Record | Watermark]
T = TypeVar("T")


def read_stream(
    paths: Sequence[Path],
    settings: Settings,
    report: Report,
    progress: OnProgress | None = None,
    tap: Callable[[Iterator[Located]], Iterator[Located]] = iter,
) -> Stream:
    """Yield the records of all the files, and the watermarks that close their ticks.

    They come in order of time, and those of one time in file order; but a recording with ticks
    gives each tick what it saw. The fields of other files pass through `tap` as they are read.
    """
    counter = ProgressCounter(paths, progress)
    sources = _sources(paths, settings, counter)
    if not (first := next((source for source in sources if source.head.strip()), None)):
        return
    sources = chain([first], sources)
    if is_recording(first):
        yield from _recorded(first.name, sources, settings, report, counter)
    else:
        yield from stream_of(tap(_located(sources, settings, report)), settings, report, counter)


def read_sorted(paths: Sequence[Path], settings: Settings, report: Report) -> Iterator[Record]:
    """Yield the same records, without the watermarks."""
    items = read_stream(paths, settings, report)
    return (item for item in items if not isinstance(item, Watermark))


def read_documents(
    paths: Sequence[Path], settings: Settings, report: Report, progress: OnProgress | None = None
) -> Iterator[Document]:
    """Yield the texts of the files in file order. They need no dates; plain text is one text."""
    for source in _sources(paths, settings, ProgressCounter(paths, progress)):
        if is_recording(source):
            items = read_recording(envelope_lines([source]), settings, report)
            yield from (item for item in items if isinstance(item, Document))
            continue
        located = located_fields(source, settings, report, dated=False)
        yield from documents_of(located, settings, report)


def documents_of(
    located: Iterable[Located], settings: Settings, report: Report
) -> Iterator[Document]:
    """Decode the texts among some records."""
    found = _decoded(located, Decoder.document, settings, report)
    return (document for _, _, document in found if document)


def stream_of(
    located: Iterable[Located],
    settings: Settings,
    report: Report,
    counter: ProgressCounter | None = None,
) -> Stream:
    """Decode records that are in any order, and yield them as `read_stream` does."""
    return _sorted(
        _entries(located, settings, report), settings, report, counter or ProgressCounter()
    )


def _sources(
    paths: Sequence[Path], settings: Settings, counter: ProgressCounter
) -> Iterator[Source]:
    for path in paths:
        with open_source(path, settings.input.encoding, counter.on_bytes) as source:
            yield source


def _located(sources: Iterable[Source], settings: Settings, report: Report) -> Iterator[Located]:
    for source in sources:
        if is_recording(source):
            raise mixed(source)
        yield from located_fields(source, settings, report)


def _entries(
    located: Iterable[Located], settings: Settings, report: Report
) -> Iterator[LocatedRecord]:
    for file, line, record in _decoded(located, Decoder.record, settings, report):
        yield record.time, file, line, record


def _recorded(
    name: str,
    sources: Iterable[Source],
    settings: Settings,
    report: Report,
    counter: ProgressCounter,
) -> Stream:
    items = read_recording(envelope_lines(sources), settings, report)
    if not (first := next(items, None)):
        return iter(())
    if isinstance(first, Watermark):
        return chain([first], items)
    records = (item for item in chain([first], items) if not isinstance(item, Watermark))
    return _sorted(((r.time, name, None, r) for r in records), settings, report, counter)


def _sorted(
    entries: Iterable[LocatedRecord], settings: Settings, report: Report, counter: ProgressCounter
) -> Stream:
    dates = DateOutliers(settings, report)
    records = dates.set_aside(counter.around(in_order, dates.count(entries)))
    return with_watermarks(records, settings)


def _decoded(
    located: Iterable[Located],
    decode: Callable[[Decoder, Fields], T],
    settings: Settings,
    report: Report,
) -> Iterator[tuple[str, int, T]]:
    """Yield the file, the line and the result of `decode` for each record that can be used."""

    def notify(notice: str) -> None:
        report(Problem(file, line, notice, harmless=True, is_notice=True))

    decoder = Decoder(settings, notify)
    for file, line, fields in located:
        try:
            result = decode(decoder, fields)
        except BadRecord as error:
            report(Problem(file, line, str(error), harmless=isinstance(error, NoText)))
        else:
            yield file, line, result
