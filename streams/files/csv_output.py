"""The hot lists as CSV that Excel opens correctly."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from hotvent.analysis.snapshots import Tick
from hotvent.streams.files.writing import replacing

Row = tuple[object, ...]

_TERM_COLUMNS = (
    *("at", "rank", "term", "score", "articles", "expected"),
    *("topic", "topic_id", "expected_is_estimate"),
)
_TOPIC_COLUMNS = (
    *("at", "rank", "topic", "terms", "heat", "stage", "articles", "participants"),
    *("sources", "summary", "url", "topic_id"),
)
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
# Excel would take these for numbers or dates, and show 007 as 7 or the id 12e345 as an error.
_FIGURES = re.compile(r"\d[\d.,:/%eE+-]*")
_CELL_CHARACTERS = 32_000  # a longer cell spills into the next row


def csv_paths(folder: Path) -> tuple[Path, Path]:
    return folder / "hot-terms.csv", folder / "hot-topics.csv"


@contextmanager
def spreadsheets(folder: Path) -> Iterator[Callable[[Tick], None]]:
    """Give a function that adds a tick's lists to the two CSV files in a folder."""
    terms_path, topics_path = csv_paths(folder)
    with _sheet(terms_path, _TERM_COLUMNS) as terms, _sheet(topics_path, _TOPIC_COLUMNS) as topics:

        def write(tick: Tick) -> None:
            at = tick.at.replace(tzinfo=None)  # Excel reads no zones
            terms((at, rank, *row) for rank, row in enumerate(_term_rows(tick), 1))
            topics((at, rank, *row) for rank, row in enumerate(_topic_rows(tick), 1))

        yield write


def inert(cell: object) -> object:
    """Prefix an apostrophe to text that Excel would read as a formula, number or date.

    >>> inert("=1+1"), inert("007"), inert("5G"), inert(-1.5)
    ("'=1+1", "'007", '5G', -1.5)
    """
    if not isinstance(cell, str):
        return cell
    text = cell[:_CELL_CHARACTERS]
    return f"'{text}" if _FORMULA.match(text) or _FIGURES.fullmatch(text) else text


@contextmanager
def _sheet(path: Path, columns: Row) -> Iterator[Callable[[Iterable[Row]], None]]:
    # Without a byte-order mark, Excel reads the file in the system's own code page.
    with replacing(path) as file, io.TextIOWrapper(file, "utf-8-sig", newline="") as text:
        # Quotes keep a semicolon from starting a new cell where that is the list separator.
        writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(columns)
        yield lambda rows: writer.writerows(map(inert, row) for row in rows)


def _term_rows(tick: Tick) -> Iterator[Row]:
    labels: dict[str | None, str] = {topic.id: topic.label for topic in tick.topics.topics}
    for term in tick.terms.terms:
        label = labels.get(term.topic_id)
        yield (
            term.term,
            term.score,
            term.articles,
            term.expected,
            label,
            term.topic_id,
            term.estimated,
        )


def _topic_rows(tick: Tick) -> Iterator[Row]:
    for topic in tick.topics.topics:
        yield (
            topic.label,
            ", ".join(topic.terms),
            topic.heat,
            topic.stage,
            topic.article_count,
            topic.participants,
            ", ".join(topic.sources),
            " ".join(sentence.text for sentence in topic.summary),
            next((sentence.url for sentence in topic.summary if sentence.url), ""),
            topic.id,
        )
