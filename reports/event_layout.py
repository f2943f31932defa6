"""An event report as a document."""

from collections import Counter
from collections.abc import Iterator

from hotvent.analysis.snapshots import Assignment
from hotvent.history.answers import Spread
from hotvent.reports.briefing_layout import cited, quoted
from hotvent.reports.document import (
    Block,
    Chart,
    Heading,
    Items,
    Note,
    ReportDocument,
    Table,
    Text,
    facts,
)
from hotvent.reports.event import EventReport
from hotvent.reports.wording import Wording

_MOST_ARTICLES, _MOST_SOURCES, _MOST_TOPICS = 1000, 30, 15


def event_document(report: EventReport, say: Wording) -> ReportDocument:
    """A section that would be empty is left out."""
    spread, main = report.spread, report.main
    summary = [quoted(sentence, say) for sentence in main.topic.summary] if main else []
    aspects = [
        Text(one.label, remark=facts(say("n_articles", one.article_count), " / ".join(one.terms)))
        for one in (main.topic.aspects if main else [])
    ]
    origin = _origin(report, say)
    sections: dict[str, list[Block]] = {
        "summary": [*origin, Items(summary)] if summary else [],
        "first_report": [Items(firsts)] if (firsts := _firsts(report, say)) else [],
        "volume": [Chart(report.timeline)] if any(report.timeline.counts) else [],
        "course": [_label_changes(report, say)] if report.label_changes else [],
        "stories": list(_entries(report, say)) if report.query and report.entries else [],
        "aspects": [*origin, Items(aspects)] if aspects else [],
        "sources": list(_sources(spread, say)) if spread.sources else [],
        "posts": [_posts(spread, say)] if spread.posts else [],
        "accounts": [accounts_table(spread, say)] if spread.accounts else [],
        "articles": list(_articles(report, say)) if report.articles else [],
    }
    blocks = list(_opening(report, say))
    for name, content in sections.items():
        blocks += [Heading(2, Text(say(name))), *content] if content else []
    return ReportDocument(title_of(report, say), blocks)


def title_of(report: EventReport, say: Wording) -> str:
    return say.title("event_report", report.query or report.entries[0].topic.label)


def accounts_table(spread: Spread, say: Wording) -> Table:
    return Table(
        [say("account"), say("followers"), say("count"), say("participants"), say("first_report")],
        [
            [one.id, one.followers or "", one.posts, one.participants or "", say.time(one.first_at)]
            for one in spread.accounts
        ],
    )


def _opening(report: EventReport, say: Wording) -> Iterator[Block]:
    sources = report.is_archived and report.spread.source_count
    size = facts(say("all_articles", report.total), sources and say("n_sources", sources))
    yield Note(facts(say("as_of", say.now), size, say.zone_note))
    if report.query:
        yield Note(say("matching"))
        return
    entry = report.entries[0]
    yield Note(
        facts(
            entry.rank and facts(say("place", entry.rank), say(entry.topic.stage)),
            say("entered_at", say.time(entry.topic.entered_at)),
            entry.left_at and say("left_at", say.time(entry.left_at)),
            " / ".join(entry.topic.terms),
        )
    )
    if not report.is_archived:
        yield Note(say("partly_archived", len(report.articles)))


def _origin(report: EventReport, say: Wording) -> list[Block]:
    if not (main := report.main):
        return []
    label = report.query and say("of_story", main.topic.label)
    return [Note(facts(label, say("of_last_day" if main.rank else "of_peak")))]


def _firsts(report: EventReport, say: Wording) -> list[Text]:
    """The earliest article with some words may only mention them in passing."""
    texts = [cited(report.first, say)] if report.first else []
    if (earliest := report.spread.first) and earliest != report.first:
        text = cited(earliest, say)
        texts.append(text._replace(remark=facts(say("first_mention"), text.remark)))
    return texts


def _label_changes(report: EventReport, say: Wording) -> Table:
    return Table(
        [say("time"), say("headline"), say("rank"), say("day_count")],
        [
            [say.time(point.at), Text(point.label, change.url), point.rank, point.article_count]
            for change in report.label_changes
            for point in [change.point]
        ],
    )


def _entries(report: EventReport, say: Wording) -> Iterator[Block]:
    counts = Counter(report.topic_ids)
    yield Table(
        [say("first_listed"), say("headline"), say("matches"), say("total"), say("story_id")],
        [
            [
                say.time(entry.topic.entered_at),
                Text(entry.topic.label, entry.url),
                counts[entry.topic.id],
                entry.total,
                entry.topic.id,
            ]
            for entry in report.entries[:_MOST_TOPICS]
        ],
    )


def _sources(spread: Spread, say: Wording) -> Iterator[Block]:
    if spread.source_count > _MOST_SOURCES:
        yield Note(say("first_of", _MOST_SOURCES, spread.source_count))
    yield Table(
        [say("source"), say("count"), say("first_report"), say("headline")],
        [
            [one.source, one.articles, say.time(one.first.published_at), _linked(one.first)]
            for one in spread.sources[:_MOST_SOURCES]
        ],
    )


def _posts(spread: Spread, say: Wording) -> Table:
    return Table(
        [say("time"), say("headline"), say("account"), say("participants")],
        [
            [
                say.time(post.published_at),
                _linked(post),
                post.author.id if post.author else post.source,
                post.participants or 0,
            ]
            for post in spread.posts
        ],
    )


def _articles(report: EventReport, say: Wording) -> Iterator[Block]:
    if len(report.articles) > _MOST_ARTICLES:
        yield Note(say("first_of", _MOST_ARTICLES, report.total))
    yield Table(
        [say("time"), say("headline"), say("source")],
        [
            [say.time(one.published_at), _linked(one), one.source]
            for one in report.articles[:_MOST_ARTICLES]
        ],
    )


def _linked(article: Assignment) -> Text:
    return Text(article.title or article.lead, article.url)
