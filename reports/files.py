"""A report as the bytes of a file."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from hotvent.analysis.snapshots import channel_of
from hotvent.config.alerts import Watchlist
from hotvent.config.channels import WHOLE_STREAM
from hotvent.history.members import Members
from hotvent.history.reader import History
from hotvent.reports.briefing import Briefing, read_briefing
from hotvent.reports.briefing_layout import briefing_document
from hotvent.reports.entries import MOST_ARTICLES, NoReport
from hotvent.reports.event import read_query, read_topic
from hotvent.reports.event_layout import event_document
from hotvent.reports.markdown import as_markdown
from hotvent.reports.webpage import as_webpage
from hotvent.reports.wording import Language, Wording, language_of
from hotvent.reports.workbook import ArticleInTopic, briefing_workbook, event_workbook

Format = Literal["md", "html", "xlsx"]

MEDIA_TYPES = {
    "md": "text/markdown; charset=utf-8",
    "html": "text/html; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


class ReportFile(NamedTuple):
    name: str
    content: bytes


def make_report(
    history: History,
    time: int,
    watchlists: Sequence[Watchlist],
    form: Format,
    language: Language | None = None,
    topic_id: str | None = None,
    query: str | None = None,
) -> ReportFile:
    """Return the briefing at a time, or the event report of a topic or of some words.

    The language is by default that of the headlines.
    """
    if not (tick := history.in_force(time)):
        span = history.span()
        raise NoReport(
            f"the history starts at {span[0].isoformat()}" if span else "nothing has been published"
        )
    channel = channel_of(history.terms(tick))
    if topic_id or query:
        report = (
            read_query(history, tick, query) if query else read_topic(history, tick, f"{topic_id}")
        )
        headlines = [one.title for one in report.articles] or [report.entries[0].topic.label]
        kind, say = "event", Wording(language or language_of(headlines), report.at, channel)
        content = event_workbook(report, say) if form == "xlsx" else event_document(report, say)
    else:
        briefing = read_briefing(history, tick, watchlists)
        headlines = [entry.topic.label for entry in [*briefing.entries, *briefing.left]]
        kind, say = "briefing", Wording(language or language_of(headlines), briefing.at, channel)
        content = (
            briefing_workbook(briefing, *_articles(history, tick, briefing), say)
            if form == "xlsx"
            else briefing_document(briefing, say)
        )
    if not isinstance(content, bytes):
        content = (as_markdown if form == "md" else as_webpage)(content, say).encode()
    name = kind if channel == WHOLE_STREAM else f"{channel}-{kind}"
    return ReportFile(f"hotvent-{name}-{history.at(tick):%Y%m%d-%H%M}.{form}", content)


def _articles(history: History, time: int, briefing: Briefing) -> tuple[list[ArticleInTopic], int]:
    """Return the articles of the topics, up to the limit, and how many there are."""
    articles: list[ArticleInTopic] = []
    entries = [*briefing.entries, *briefing.left]
    for entry in entries:
        page = Members(history, entry.topic.id, time).page(limit=MOST_ARTICLES - len(articles))
        articles += ((article, entry.topic.id) for article in page.articles)
    return articles, sum(entry.total for entry in entries)
