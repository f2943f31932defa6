"""What the Python functions accept as input and as settings."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from hotvent.analysis.records import Record
from hotvent.config.loading import load_settings
from hotvent.config.settings import Settings
from hotvent.streams.decoding import BadRecord
from hotvent.streams.files.problems import Problem

File = str | os.PathLike[str]
Item = Record | Mapping[str, Any]
Input = File | Iterable[File] | Iterable[Item]
Options = Settings | Mapping[str, object] | None


def parts_of(source: File | Iterable[Any]) -> Iterator[Any]:
    """Yield the parts of a collection. A lone file or record is a collection of one."""
    if isinstance(source, str | os.PathLike):
        return iter([Path(source)])
    return iter([source] if isinstance(source, Mapping | Record) else source)


def settings_from(options: Options) -> Settings:
    """Return settings that depend on nothing but the options: the environment is not read."""
    if isinstance(options, Settings):
        return options
    return load_settings(overrides=options or {}, defaults={"every": "1h"}, environ={})


def refuse(problem: Problem) -> None:
    """Raise `BadRecord` for a problem, so that no record is left out unnoticed."""
    if not problem.harmless:
        raise BadRecord(str(problem))
