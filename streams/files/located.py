"""Decodes records whose file and line are known, so that each problem has its place."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from hotvent.config.settings import Settings
from hotvent.streams.decoding import BadRecord, Decoder
from hotvent.streams.decoding.errors import NoText
from hotvent.streams.decoding.objects import Fields
from hotvent.streams.files.problems import Problem, Report

T = TypeVar("T")


def decoded(
    located: Iterable[tuple[str, int, Fields]],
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
