"""An event report as a document."""

from collections import Counter
from collections.abc import Iterator

from hotvent.analysis.snapshots import Assignment
from hotvent.history.answers import Spread
from hotvent.reports.briefing_layout import cited, quoted
from hotvent.reports.document import (
    Block,
    Chart,
    Document,
    Heading,
    Items,
    Note,
    Table,
    Text,
    facts,
)
from hotvent.reports.event import Event
from hotvent.reports.wording import Wording

_MOST_ARTICLES, _MOST_SOURCES, _MOST_STORIES = 1000, 30, 15


def event_document(event: Event, say: Wording) -> Document:
    """A section that would be empty is left out."""
    spread, main = event.spread, event.main
    summary = [quoted(sentence, say) for sentence in main.topic.summary] if main else []
    aspects = [
        Text(one.label, remark=facts(say("n_articles", one.article_count), " / ".join(one.terms)))
        for one in (main.topic.aspects if main else [])
    ]
    origin = _origin(event, say)
    sections: dict[str, list[Block]] = {
        "summary": [*origin, Items(summary)] if summary else [],
        "first_report": [Items(firsts)] if (firsts := _firsts(event, say)) else [],
        "volume": [Chart(event.timeline)] if any(event.timeline.counts) else [],
        "course": [_course(event, say)] if event.course else [],
        "stories": list(_stories(event, say)) if event.query and event.stories else [],
        "aspects": [*origin, Items(aspects)] if aspects else [],
        "sources": list(_sources(spread, say)) if spread.sources else [],
        "posts": [_posts(spread, say)] if spread.posts else [],
        "accounts": [accounts_table(spread, say)] if spread.accounts else [],
        "articles": list(_articles(event, say)) if event.articles else [],
    }
    blocks = list(_opening(event, say))
    for name, content in sections.items():
        blocks += [Heading(2, Text(say(name))), *content] if content else []
    return Document(title_of(event, say), blocks)


def title_of(event: Event, say: Wording) -> str:
    return say.title("event_report", event.query or event.stories[0].topic.label)


def accounts_table(spread: Spread, say: Wording) -> Table:
    return Table(
        [say("account"), say("followers"), say("count"), say("participants"), say("first_report")],
        [
            [one.id, one.followers or "", one.posts, one.participants or "", say.time(one.first_at)]
            for one in spread.accounts
        ],
    )


def _opening(event: Event, say: Wording) -> Iterator[Block]:
    sources = event.is_archived and event.spread.source_count
    size = facts(say("all_articles", event.total), sources and say("n_sources", sources))
    yield Note(facts(say("as_of", say.now), size, say.zone_note))
    if event.query:
        yield Note(say("matching"))
        return
    story = event.stories[0]
    yield Note(
        facts(
            story.rank and facts(say("place", story.rank), say(story.topic.stage)),
            say("entered_at", say.time(story.topic.entered_at)),
            story.left_at and say("left_at", say.time(story.left_at)),
            " / ".join(story.topic.terms),
        )
    )
    if not event.is_archived:
        yield Note(say("partly_archived", len(event.articles)))


def _origin(event: Event, say: Wording) -> list[Block]:
    if not (main := event.main):
        return []
    story = event.query and say("of_story", main.topic.label)
    return [Note(facts(story, say("of_last_day" if main.rank else "of_peak")))]


def _firsts(event: Event, say: Wording) -> list[Text]:
    """The earliest article with some words may only mention them in passing."""
    texts = [cited(event.first, say)] if event.first else []
    if (earliest := event.spread.first) and earliest != event.first:
        text = cited(earliest, say)
        texts.append(text._replace(remark=facts(say("first_mention"), text.remark)))
    return texts


def _course(event: Event, say: Wording) -> Table:
    return Table(
        [say("time"), say("headline"), say("rank"), say("day_count")],
        [
            [say.time(point.at), Text(point.label, turn.url), point.rank, point.article_count]
            for turn in event.course
            for point in [turn.point]
        ],
    )


def _stories(event: Event, say: Wording) -> Iterator[Block]:
    counts = Counter(event.story_ids)
    yield Table(
        [say("first_listed"), say("headline"), say("matches"), say("total"), say("story_id")],
        [
            [
                say.time(story.topic.entered_at),
                Text(story.topic.label, story.url),
                counts[story.topic.id],
                story.total,
                story.topic.id,
            ]
            for story in event.stories[:_MOST_STORIES]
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


def _articles(event: Event, say: Wording) -> Iterator[Block]:
    if len(event.articles) > _MOST_ARTICLES:
        yield Note(say("first_of", _MOST_ARTICLES, event.total))
    yield Table(
        [say("time"), say("headline"), say("source")],
        [
            [say.time(one.published_at), _linked(one), one.source]
            for one in event.articles[:_MOST_ARTICLES]
        ],
    )


def _linked(article: Assignment) -> Text:
    return Text(article.title or article.lead, article.url)
