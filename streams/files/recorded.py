"""Files that are recordings of Kafka topics."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec.structs import replace

from hotvent.config.errors import HotventError
from hotvent.config.settings import Settings
from hotvent.streams.decoding import BadRecord
from hotvent.streams.decoding.objects import Fields, parse_object
from hotvent.streams.files.source import STDIN, Source, open_source
from hotvent.streams.recordings import is_envelope, recorded_every


def is_recording(source: Source) -> bool:
    return is_envelope(_first_object(source))


def envelope_lines(sources: Iterable[Source]) -> Iterator[tuple[str, int, bytes]]:
    for source in sources:
        if source.head.strip() and not is_recording(source):
            raise mixed(source)
        yield from ((source.name, n, line) for n, line in source.lines() if not line.isspace())


def mixed(source: Source) -> HotventError:
    return HotventError(f"{source.name}: recordings and other files cannot be played together")


def with_recorded_every(paths: Iterable[Path], settings: Settings) -> Settings:
    """Return the settings with the `every` of the recorded ticks, if the files hold any."""
    for path in paths:
        if path != STDIN and path.is_file():  # a pipe cannot be read twice
            with open_source(path, settings.input.encoding) as source:
                if every := recorded_every(_first_object(source)):
                    return replace(settings, every=every)
    return settings


def _first_object(source: Source) -> Fields:
    line = source.head.lstrip().partition(b"\n")[0]
    try:
        return parse_object(line.decode(errors="replace").encode())  # kcat writes raw bytes
    except BadRecord:
        return {}
