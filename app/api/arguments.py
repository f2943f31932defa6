"""What the Python functions accept as input and as settings."""

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from hotvent.analysis.records import Document, Record
from hotvent.api.frames import is_a, is_frame, rows_of
from hotvent.config.loading import load_settings
from hotvent.config.settings import Settings
from hotvent.streams.decoding import BadRecord
from hotvent.streams.files.problems import Problem

File = str | os.PathLike[str]
Item = Record | Mapping[str, Any]
Input = File | Iterable[File] | Iterable[Item]
Options = Settings | Mapping[str, object] | None


def parts_of(source: File | Iterable[Any]) -> Iterator[Any]:
    """Yield the parts of a collection, and the rows of frames. A lone one is a collection too."""
    parts: Any = Path(source) if isinstance(source, str | os.PathLike) else source
    is_lone = isinstance(parts, Path | Mapping | Record | Document) or is_frame(parts)
    for part in [parts] if is_lone else parts:
        if is_frame(part):
            yield from rows_of(part)
        else:  # pandas gives a single row as a Series
            yield part.to_dict() if is_a(part, "NDFrame") else part


def settings_from(options: Options) -> Settings:
    """Return settings that depend on nothing but the options: the environment is not read."""
    if isinstance(options, Settings):
        return options
    return load_settings(overrides=options or {}, defaults={"every": "1h"}, environ={})


def refuse(problem: Problem) -> None:
    """Raise `BadRecord` for a problem, so that no record is left out unnoticed."""
    if problem.is_notice:
        warnings.warn(str(problem), stacklevel=2)
    elif not problem.harmless:
        raise BadRecord(str(problem))
