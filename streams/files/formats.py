"""The fields of each record in a file, whatever its format."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from hotvent.config.errors import HotventError
from hotvent.config.input import FieldNames
from hotvent.config.settings import Settings
from hotvent.streams.decoding import Decoder
from hotvent.streams.decoding.errors import BadRecord, quoted
from hotvent.streams.decoding.objects import Fields, parse_object
from hotvent.streams.files.json_files import is_json, json_objects, records_in
from hotvent.streams.files.problems import Problem, Report
from hotvent.streams.files.saved_feeds import is_saved_feed, saved_items
from hotvent.streams.files.source import Source
from hotvent.streams.files.tables import HEADER_ROWS, Header, find_header, lacking, under_header
from hotvent.streams.files.text_files import delimited_rows, find_separator, is_prose, prose_fields
from hotvent.streams.files.workbooks import sheets

Located = tuple[str, int, Fields]  # the file, the line, the record


def located_fields(
    source: Source, settings: Settings, report: Report, dated: bool = True
) -> Iterator[Located]:
    """Yield the records in file order. Unless they must be `dated`, plain text is one record."""
    mapping = settings.input.fields
    if source.is_workbook:
        return _from_workbook(source, mapping, report, dated)
    if is_saved_feed(source.head):
        return ((source.name, *item) for item in saved_items(source, settings, report, dated))
    if is_json(source):
        return _from_json(source, Decoder(settings), report)
    return _from_text(source, mapping, report, dated)


def _from_json(source: Source, decoder: Decoder, report: Report) -> Iterator[Located]:
    for line, value in json_objects(source, report):
        try:
            fields = parse_object(value)
        except BadRecord as error:
            report(Problem(source.name, line, str(error)))
        else:
            yield from ((source.name, line, each) for each in records_in(fields, decoder))


def _from_workbook(
    source: Source, mapping: FieldNames, report: Report, dated: bool
) -> Iterator[Located]:
    """Read each sheet with a header. Of the others, report those with articles but no dates."""
    refusals, passed_over, found = [], [], False
    for name, rows in sheets(source):
        start = list(islice(rows, HEADER_ROWS))
        header = find_header(start, mapping)
        if header and not lacking(header, dated):
            found = True
            yield from (
                (name, *row) for row in under_header(header, chain(start, rows), name, report)
            )
        else:
            refusals.append((len(start), _no_header(name, header, start[0][1], dated)))
            if header and header.fields & {"title", "text"} and len(start) > 1:
                passed_over.append(refusals[-1][1])
    if refusals and not found:
        raise HotventError(str(max(refusals, key=lambda refusal: refusal[0])[1]))
    for problem in passed_over:
        report(problem._replace(cause=f"the whole sheet is left out: {problem.cause}"))


def _from_text(
    source: Source, mapping: FieldNames, report: Report, dated: bool
) -> Iterator[Located]:
    lines = source.text_lines()
    start = list(islice(lines, HEADER_ROWS))
    separator, header = find_separator(start, mapping) or ("", None)
    if not dated and is_prose(source, separator, header):
        yield from ((source.name, 1, each) for each in prose_fields(source, chain(start, lines)))
    elif header and not lacking(header, dated):
        rows = delimited_rows(chain(start, lines), separator)
        yield from ((source.name, *row) for row in under_header(header, rows, source.name, report))
    elif filled := [line.strip() for line in start if line.strip()]:
        raise HotventError(str(_no_header(source.name, header, filled[:1], dated)))


def _no_header(
    file: str, header: Header | None, first_row: Iterable[object], dated: bool
) -> Problem:
    field = lacking(header, dated)
    what = "a title or text" if field == "text" else "a date"
    names = ", ".join(map(str, header.names if header else first_row))
    cause = f"no column of {quoted(names)} is known to hold {what}"
    way_out = f"name it with --set input.fields.{field}=NAME"
    return Problem(file, header.row if header else 1, f"{cause}; {way_out}")
