"""Data frames in and out. Neither pandas nor polars is loaded until one is asked for."""

import importlib.util
from collections.abc import Iterable, Iterator
from datetime import datetime, tzinfo
from typing import Any, Literal

import msgspec

from hotvent.analysis.snapshots import Assignment, HotTerm, HotTerms, HotTopics, Tick, Topic
from hotvent.config.errors import HotventError

Library = Literal["pandas", "polars"] | None
_ROWS_AT_ONCE = 10_000


def is_a(value: object, *classes: str) -> bool:
    """Tell whether a value is of one of these classes of pandas or polars."""
    return any(
        kind.__name__ in classes and kind.__module__.startswith(("pandas", "polars"))
        for kind in type(value).__mro__
    )


def is_frame(value: object) -> bool:
    return is_a(value, "DataFrame", "LazyFrame")


def rows_of(frame: Any) -> Iterator[dict[str, Any]]:
    """Yield each row as a dict. An index that has a name, or holds dates, is a column too."""
    if is_a(frame, "LazyFrame"):
        frame = frame.collect()
    if not is_a(frame, "NDFrame"):  # the base of pandas' frames
        yield from frame.iter_rows(named=True)
        return
    if frame.index.name is None and is_a(frame.index, "DatetimeIndex"):
        frame = frame.rename_axis("date")
    if levels := [name for name in frame.index.names if name and name not in frame.columns]:
        frame = frame.reset_index(levels)
    for start in range(0, len(frame), _ROWS_AT_ONCE):
        yield from frame.iloc[start : start + _ROWS_AT_ONCE].to_dict("records")


def terms_frame(ticks: Tick | HotTerms | Iterable[Tick | HotTerms], library: Library = None) -> Any:
    """Return a row for each hot term of each tick: `at`, `rank` and the term's own fields.

    The frame is of `library`; by default of pandas, or of polars if only that is installed.
    """
    lists = (each.terms if isinstance(each, Tick) else each for each in _several(ticks))
    return _ranked(((each.at, each.terms) for each in lists), HotTerm, library)


def topics_frame(
    ticks: Tick | HotTopics | Iterable[Tick | HotTopics], library: Library = None
) -> Any:
    """Return a row for each hot topic of each tick: `at`, `rank` and the topic's own fields."""
    lists = (each.topics if isinstance(each, Tick) else each for each in _several(ticks))
    return _ranked(((each.at, each.topics) for each in lists), Topic, library)


def assignments_frame(ticks: Tick | Iterable[Tick], library: Library = None) -> Any:
    """Return a row for each article of the ticks, as it last stood. Withdrawn ones have none."""
    latest: dict[str, Assignment] = {}
    zone = None
    for tick in _several(ticks):
        zone = zone or tick.at.tzinfo
        for withdrawal in tick.withdrawals:
            latest.pop(withdrawal.id, None)
        latest |= {assignment.id: assignment for assignment in tick.assignments}
    rows = [_row(assignment, zone) for assignment in latest.values()]
    return _frame(rows, Assignment.__struct_fields__, library)


def _several(value: Any) -> Iterable[Any]:
    return [value] if isinstance(value, msgspec.Struct) else value


def _ranked(
    lists: Iterable[tuple[datetime, Iterable[msgspec.Struct]]],
    kind: type[msgspec.Struct],
    library: Library,
) -> Any:
    rows, zone = list[dict[str, Any]](), None
    for at, entries in lists:
        zone = zone or at.tzinfo
        rows += (
            {"at": at.astimezone(zone), "rank": rank} | _row(entry, zone)
            for rank, entry in enumerate(entries, 1)
        )
    return _frame(rows, ("at", "rank", *kind.__struct_fields__), library)


def _row(value: Any, zone: tzinfo | None) -> Any:
    """Return dicts and lists, with every date in one zone, as a column of dates must be."""
    if isinstance(value, msgspec.Struct):
        return {name: _row(each, zone) for name, each in msgspec.structs.asdict(value).items()}
    if isinstance(value, list):
        return [_row(each, zone) for each in value]
    return value.astimezone(zone) if isinstance(value, datetime) else value


def _frame(rows: list[dict[str, Any]], columns: Iterable[str], library: Library) -> Any:
    if library not in (None, "pandas", "polars"):
        raise ValueError(f"library must be 'pandas' or 'polars', got {library!r}")
    names = [library] if library else ["pandas", "polars"]
    if not (name := next(filter(importlib.util.find_spec, names), None)):
        raise HotventError(f"frames need {' or '.join(names)}: pip install {names[0]}")
    frame = importlib.import_module(name).DataFrame
    if name == "pandas":
        return frame(rows, columns=list(columns))
    return frame(rows, schema=list(columns), infer_schema_length=None)
