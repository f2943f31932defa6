"""The JSON endpoints. Each one's signature and docstring are its entry in the OpenAPI document."""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import date, datetime, timedelta
from typing import Annotated, Any, Literal, TypeVar

from msgspec import Meta, Struct

from hotvent.analysis.snapshots import Alert, HotTerms, HotTopics
from hotvent.config.alerts import Watchlist
from hotvent.history import search as searching
from hotvent.history.alerts import alerted_watchlists, find_alerts, known_watchlists
from hotvent.history.answers import (
    Articles,
    Cloud,
    Hour,
    Matches,
    Outline,
    Spread,
    TermLife,
    TopicLife,
    WatchlistLife,
)
from hotvent.history.articles import find_articles
from hotvent.history.cloud import word_cloud
from hotvent.history.reader import History
from hotvent.history.terms import term_life, watchlist_life
from hotvent.history.topics import TopicView, outlines_at, topic_view
from hotvent.history.words import all_of, any_of
from hotvent.web.feed import ChannelFeed
from hotvent.web.status import Status

T = TypeVar("T")
At = Annotated[
    datetime | None,
    Meta(description="A time to look back to; without a zone it is in `timezone`. Default: now."),
]
Limit = Annotated[int, Meta(ge=1, le=1000, description="The most entries to return.")]
Offset = Annotated[int, Meta(ge=0, le=10**9, description="How many entries to skip.")]
Text = Annotated[str, Meta(min_length=1, max_length=100)]


class RequestError(Exception):
    """A request that has no answer: the HTTP status, and the reason."""

    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status


class Query(Struct, forbid_unknown_fields=True, kw_only=True):
    """The parameters of a request, from its path and its query string."""

    channel: Annotated[
        Text | None, Meta(description="One of the status's `channels`. Default: the first.")
    ] = None


class When(Query):
    at: At = None


class OneTopic(Query):
    id: Text
    at: At = None


class TopicPage(OneTopic):
    offset: Offset = 0
    limit: Limit = 50
    source: str | None = None
    author: Annotated[str | None, Meta(description="An author's id.")] = None
    aspect: Annotated[str | None, Meta(description="An aspect's label.")] = None


class OneTerm(Query):
    term: Text
    at: At = None


class TermPage(OneTerm):
    offset: Offset = 0
    limit: Limit = 50


class OneWatchlist(Query):
    name: Text
    at: At = None


class WatchlistPage(OneWatchlist):
    offset: Offset = 0
    limit: Limit = 50


class Recent(When):
    limit: Limit = 50
    before: Annotated[str | None, Meta(description="The last id of the page before.")] = None
    kind: Literal["burst", "escalation", "watch"] | None = None
    watchlist: Text | None = None


class Search(Query):
    q: Annotated[Text, Meta(description="Words, or phrases in quotes, that must all be there.")]
    offset: Offset = 0
    limit: Limit = 50


class Days(Query):
    start: Annotated[date | None, Meta(description="Default: six days before `end`.")] = None
    end: Annotated[date | None, Meta(description="Inclusive. Default: the newest day.")] = None
    limit: Limit = 150


async def status(feed: ChannelFeed, query: Query) -> Status:
    """Whether the feed is live, stale or still warming up, and which channels it has."""
    return await feed.read(feed.status)


async def terms(feed: ChannelFeed, query: When) -> HotTerms:
    """The hot terms, now or at a past time."""
    return await feed.read(lambda history: history.terms(_in_force(feed, history, query)))


async def topics(feed: ChannelFeed, query: When) -> HotTopics:
    """The hot topics, now or at a past time."""

    def read(history: History) -> HotTopics:
        time = _in_force(feed, history, query)
        return history.tick(time, since=history.in_force(time - 1)).topics

    return await feed.read(read)


async def outlines(feed: ChannelFeed, query: When) -> list[Outline]:
    """Each hot topic's first report, total of articles, and stays on the list."""
    return await feed.read(lambda history: outlines_at(history, _in_force(feed, history, query)))


async def topic(feed: ChannelFeed, query: OneTopic) -> TopicLife:
    """One topic's life: its rank, heat and stage at each tick, its merges and its alerts."""
    return await feed.read(lambda history: _view(feed, history, query).life())


async def topic_articles(feed: ChannelFeed, query: TopicPage) -> Articles:
    """The articles of a topic's whole life, oldest first."""
    page = query.offset, query.limit, query.source, query.author, query.aspect
    return await feed.read(lambda history: _view(feed, history, query).articles(*page))


async def spread(feed: ChannelFeed, query: OneTopic) -> Spread:
    """A topic's first report, its sources in order of arrival, and leading posts and accounts."""
    return await feed.read(lambda history: _view(feed, history, query).spread())


async def term(feed: ChannelFeed, query: OneTerm) -> TermLife:
    """Any word or phrase: why it is or is not hot, its ranks, topics, sources and hourly counts."""
    await feed.read(lambda history: _in_force(feed, history, query))
    time = feed.time_of(query.at)
    evidence = await feed.evidence(query.term, time)
    return await feed.search(lambda history: term_life(history, query.term, time, evidence))


async def term_articles(feed: ChannelFeed, query: TermPage) -> Articles:
    """The articles whose headline or lead holds a word or phrase, newest first."""
    return await _matching(feed, all_of([query.term]), query)


async def watchlists(feed: ChannelFeed, query: Query) -> list[Watchlist]:
    """The watchlists of the settings, and those that only the alerts name."""
    own = feed.settings.alerts.watchlists
    return await feed.read(lambda history: known_watchlists(history, own))


async def watchlist(feed: ChannelFeed, query: OneWatchlist) -> WatchlistLife:
    """One watchlist: how each word stands, and their topics, sources and hourly counts."""
    await feed.read(lambda history: _in_force(feed, history, query))
    time, words = feed.time_of(query.at), await _watched(feed, query.name)
    found = await asyncio.gather(*(feed.evidence(word, time) for word in words))
    evidence = dict(zip(words, found, strict=True))
    return await feed.search(lambda history: watchlist_life(history, query.name, evidence, time))


async def watchlist_articles(feed: ChannelFeed, query: WatchlistPage) -> Articles:
    """The articles whose headline or lead holds a word of a watchlist, newest first."""
    return await _matching(feed, any_of(await _watched(feed, query.name)), query)


async def search(feed: ChannelFeed, query: Search) -> Matches:
    """The terms, topics and articles of the whole history that hold some words."""
    return await feed.search(
        lambda history: searching.search(history, query.q, query.offset, query.limit)
    )


async def alerts(feed: ChannelFeed, query: Recent) -> list[Alert]:
    """The alerts up to a time, newest first."""
    filters = {"before": query.before, "kind": query.kind, "watchlist": query.watchlist}
    time = feed.time_of(query.at)
    return await feed.read(lambda history: find_alerts(history, time, query.limit, **filters))


async def hours(feed: ChannelFeed, query: Query) -> list[Hour]:
    """Every hour that has a snapshot, oldest first."""
    return await feed.read(History.hours)


async def cloud(feed: ChannelFeed, query: Days) -> Cloud:
    """The word cloud of a range of days."""
    _, last = _found(await feed.read(History.span), "nothing has been published yet")
    end = query.end or (last - timedelta(seconds=1)).date()
    start = query.start or date.fromordinal(max(end.toordinal() - 6, 1))
    if start > end:
        raise RequestError(400, f"start ({start}) is after end ({end})")
    return await feed.read(lambda history: word_cloud(history, start, end, query.limit))


# A term or an id may hold slashes, so the longer paths come first.
ENDPOINTS: dict[str, Callable[[ChannelFeed, Any], Awaitable[object]]] = {
    "/api/status": status,
    "/api/terms": terms,
    "/api/terms/{term}/articles": term_articles,
    "/api/terms/{term}": term,
    "/api/topics": topics,
    "/api/topics/{id}/articles": topic_articles,
    "/api/topics/{id}/spread": spread,
    "/api/topics/{id}": topic,
    "/api/outlines": outlines,
    "/api/watchlists": watchlists,
    "/api/watchlists/{name}/articles": watchlist_articles,
    "/api/watchlists/{name}": watchlist,
    "/api/search": search,
    "/api/alerts": alerts,
    "/api/hours": hours,
    "/api/cloud": cloud,
}


def _view(feed: ChannelFeed, history: History, query: OneTopic) -> TopicView:
    if view := topic_view(history, query.id, feed.time_of(query.at)):
        return view
    _found(topic_view(history, query.id), "no topic in the history has this id")
    raise RequestError(404, "this topic had not been listed by that time")


async def _watched(feed: ChannelFeed, name: str) -> list[str]:
    own = {one.name: one.words for one in feed.settings.alerts.watchlists}
    words = own[name] if name in own else (await feed.read(alerted_watchlists)).get(name)
    return [word.strip() for word in _found(words, "no watchlist has this name")]


async def _matching(feed: ChannelFeed, words: str, query: TermPage | WatchlistPage) -> Articles:
    def read(history: History) -> Articles:
        time = _in_force(feed, history, query)
        return find_articles(history, words, time, query.offset, query.limit)

    return await feed.search(read)


def _in_force(feed: ChannelFeed, history: History, query: When | OneTerm | OneWatchlist) -> int:
    if time := history.in_force(feed.time_of(query.at)):
        return time
    first, _ = _found(history.span(), "nothing has been published yet")
    raise RequestError(404, f"the history starts at {first.isoformat()}")


def _found(answer: T | None, otherwise: str) -> T:
    if answer is None:
        raise RequestError(404, otherwise)
    return answer
