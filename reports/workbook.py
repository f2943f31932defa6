"""A report as an xlsx workbook. Every string is stored as a string, so none is a formula."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from io import BytesIO
from typing import Any, NamedTuple

from xlsxwriter import Workbook

from hotvent.analysis.snapshots import Assignment
from hotvent.reports.briefing import Briefing
from hotvent.reports.document import Text, one_line, safe_link
from hotvent.reports.entries import TopicEntry
from hotvent.reports.event import EventReport
from hotvent.reports.event_layout import title_of
from hotvent.reports.wording import Wording

Cell = str | int | float | datetime | Text | None
ArticleInTopic = tuple[Assignment, str | None]
"""An article, and the id of its topic."""

_LONGEST_LINK = 2079
_WIDTHS = {"headline": 60, "story": 45, "summary": 80, "lead": 60, "link": 40, "about": 100}


class _Sheet(NamedTuple):
    name: str
    columns: str
    """The names of their phrases."""
    rows: Iterable[Sequence[Cell]]


def briefing_workbook(
    briefing: Briefing, articles: list[ArticleInTopic], total: int, say: Wording
) -> bytes:
    entries = [*briefing.entries, *briefing.left]
    mentions: list[list[Cell]] = [
        [watchlist.name, one.word, one.count, one.count_before]
        for watchlist in briefing.watchlists
        for one in watchlist.words
    ]
    sheets = [
        _entries(entries, say),
        _articles(articles, entries, say),
        _Sheet("watchlists", "watchlist word last_day day_before", mentions),
        _about(say.title("briefing", say.now), len(articles), total, say),
    ]
    return _written(sheets, say)


def event_workbook(report: EventReport, say: Wording) -> bytes:
    spread, timeline = report.spread, report.timeline
    aspects = report.main.topic.aspects if report.main else []
    tables: dict[tuple[str, str], list[list[Cell]]] = {
        ("volume", "time count"): [
            [timeline.start + timedelta(hours=hour), count]
            for hour, count in enumerate(timeline.counts)
        ],
        ("course", "time headline rank day_count link"): [
            [one.point.at, one.point.label, one.point.rank, one.point.article_count, _link(one.url)]
            for one in report.label_changes
        ],
        ("aspects", "headline count terms"): [
            [one.label, one.article_count, " / ".join(one.terms)] for one in aspects
        ],
        ("sources", "source count first_report headline link"): [
            [one.source, one.articles, first.published_at, first.title, _link(first.url)]
            for one in spread.sources
            for first in [one.first]
        ],
        ("posts", "time headline account participants link"): [
            [one.published_at, one.title, _author(one), one.participants, _link(one.url)]
            for one in spread.posts
        ],
        ("accounts", "account followers count participants first_report"): [
            [one.id, one.followers, one.posts, one.participants, one.first_at]
            for one in spread.accounts
        ],
    }
    sheets = [
        _entries(report.entries, say),
        _articles(zip(report.articles, report.topic_ids, strict=True), report.entries, say),
        *(_Sheet(name, columns, rows) for (name, columns), rows in tables.items()),
        _about(title_of(report, say), len(report.articles), report.total, say),
    ]
    return _written(sheets, say)


def _entries(entries: list[TopicEntry], say: Wording) -> _Sheet:
    def rows() -> Iterator[list[Cell]]:
        for entry in entries:
            topic, is_listed = entry.topic, bool(entry.rank)
            yield [
                entry.rank,
                topic.label,
                entry.change and say(entry.change),
                say(topic.stage if is_listed else "left"),
                " / ".join(topic.terms),
                round(topic.heat, 2),
                topic.article_count if is_listed else None,
                entry.count_before,
                entry.total,
                topic.source_count if is_listed else None,
                entry.first_reported_at,
                topic.entered_at,
                " ".join(sentence.text for sentence in topic.summary),
                _link(entry.url),
                topic.id,
            ]

    columns = (
        "rank headline change stage terms heat day_count count_before total day_sources "
        "first_report first_listed summary link story_id"
    )
    return _Sheet("stories", columns, rows())


def _articles(
    articles: Iterable[ArticleInTopic], entries: list[TopicEntry], say: Wording
) -> _Sheet:
    labels = {entry.topic.id: entry.topic.label for entry in entries}
    rows = (
        [
            one.published_at,
            one.title,
            one.source,
            labels.get(topic_id or ""),
            topic_id,
            _author(one),
            one.participants,
            _link(one.url),
            one.lead,
            one.id,
        ]
        for one, topic_id in articles
    )
    columns = "time headline source story story_id account participants link lead article_id"
    return _Sheet("articles", columns, rows)


def _about(title: str, shown: int, total: int, say: Wording) -> _Sheet:
    lines = [title, say("as_of", say.now), say.zone_note, say("peak_rows")]
    lines += [say("articles_shown", shown, total)] if shown < total else []
    return _Sheet("about", "about", [[line] for line in lines])


def _author(article: Assignment) -> str | None:
    return article.author.id if article.author else None


def _link(url: str) -> Text | str:
    link = safe_link(url)
    return Text(url, link) if 0 < len(link) <= _LONGEST_LINK else url


def _written(sheets: list[_Sheet], say: Wording) -> bytes:
    """A sheet whose rows are an empty list is left out."""
    with Workbook(file := BytesIO(), {"in_memory": True}) as book:
        bold = book.add_format({"bold": True, "bottom": 1})
        time = book.add_format({"num_format": "yyyy-mm-dd hh:mm", "align": "left"})
        for name, columns, rows in (sheet for sheet in sheets if sheet.rows):
            page, names, last = book.add_worksheet(say(name)), columns.split(), 0
            for column, key in enumerate(names):
                page.write_string(0, column, say(key), bold)
                page.set_column(column, column, _WIDTHS.get(key, 9 if key == "rank" else 20))
            for last, row in enumerate(rows, 1):
                for column, cell in enumerate(row):
                    if isinstance(cell, datetime):
                        wall = cell.astimezone(say.zone).replace(tzinfo=None)
                        page.write_datetime(last, column, wall, time)
                    else:
                        _write(page, last, column, cell)
            page.freeze_panes(1, 0)
            page.autofilter(0, 0, last, len(names) - 1)
    return file.getvalue()


def _write(page: Any, row: int, column: int, cell: Cell) -> None:
    if isinstance(cell, Text):
        page.write_url(row, column, cell.url, string=_string(cell.words))
    elif isinstance(cell, int | float):
        page.write_number(row, column, cell)
    elif isinstance(cell, str) and cell:
        page.write_string(row, column, _string(cell))


def _string(text: str) -> str:
    """XlsxWriter stores a string between <r> and </r> as XML, so a space is put after it."""
    text = one_line(text)
    return f"{text} " if text.endswith("</r>") else text
