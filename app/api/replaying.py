"""Ticks from Python."""

import os
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from hotvent.analysis.records import Record, Watermark
from hotvent.analysis.snapshots import Tick, detached
from hotvent.api.arguments import Input, Options, parts_of, refuse, settings_from
from hotvent.batch.pipeline import new_detectors, play_channels
from hotvent.config.channels import choose_channel
from hotvent.config.settings import Settings
from hotvent.streams.decoding import fields_of
from hotvent.streams.files.problems import Report
from hotvent.streams.files.reading import read_stream, stream_of
from hotvent.streams.files.recorded import with_recorded_every


def replay(
    source: Input,
    settings: Options = None,
    on_problem: Report | None = None,
    *,
    channel: str | None = None,
) -> Iterator[Tick]:
    """Yield every tick of some files or records, as `hotvent replay` would write them.

    Records are `Article`s and their kin, dicts such as a file would hold, or the rows of a
    pandas or polars frame, in any order.
    `settings` may be dotted names and values. A record that cannot be used raises `BadRecord`,
    unless there is an `on_problem` to tell. The ticks are those of `channel`, by default the whole
    stream.

    >>> from hotvent import sample
    >>> *_, last = replay(sample.PATH, {"every": "1d", "ranking.top": 3})
    >>> str(last.at), len(last.terms.terms)
    ('2026-06-17 00:00:00+08:00', 3)
    """
    settings, items = open_input(source, settings, on_problem)
    names = [choose_channel(channel, settings.channel_names)]
    return map(detached, play_channels(items, settings, new_detectors(settings, names)))


def open_input(
    source: Input, options: Options, on_problem: Report | None = None
) -> tuple[Settings, Iterator[Record | Watermark]]:
    """Return the settings to play an input by, and its records in order, with watermarks."""
    report, settings = on_problem or refuse, settings_from(options)
    parts = parts_of(source)
    first = next(parts, None)
    if isinstance(first, str | os.PathLike):
        paths = [Path(part) for part in chain([first], parts)]
        if not isinstance(options, Settings) and "every" not in (options or {}):
            settings = with_recorded_every(paths, settings)
        return settings, read_stream(paths, settings, report)
    items = () if first is None else chain([first], parts)
    located = (("record", number, fields_of(item)) for number, item in enumerate(items, 1))
    return settings, stream_of(located, settings, report)
