"""The JSON endpoints. Each one's signature and docstring are its entry in the OpenAPI document."""

from collections.abc import Awaitable, Callable
from datetime import date, datetime, timedelta
from typing import Annotated, Any, TypeVar

from msgspec import Meta, Struct

from hotvent.analysis.snapshots import Alert, HotTerms, HotTopics
from hotvent.streams.history import lives
from hotvent.streams.history.answers import Cloud, Hour, Matches, TermLife, TopicLife
from hotvent.streams.history.cloud import word_cloud
from hotvent.streams.history.reader import History
from hotvent.web.feed import Feed
from hotvent.web.status import Status

T = TypeVar("T")
At = Annotated[
    datetime | None,
    Meta(description="A time to look back to; without a zone it is in `timezone`. Default: now."),
]
Limit = Annotated[int, Meta(ge=1, le=1000, description="The most entries to return.")]
Text = Annotated[str, Meta(min_length=1, max_length=100)]


class Refusal(Exception):
    """A request that has no answer: the HTTP status, and the reason."""

    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status


class Query(Struct, forbid_unknown_fields=True):
    """The parameters of a request, from its path and its query string."""


class When(Query):
    at: At = None


class OneTopic(Query):
    id: Text
    at: At = None


class OneTerm(Query):
    term: Text
    at: At = None


class Recent(When):
    limit: Limit = 50


class Search(Query):
    q: Annotated[Text, Meta(description="Words that must all be there, in either script.")]
    limit: Limit = 50


class Days(Query):
    start: Annotated[date | None, Meta(description="Default: six days before `end`.")] = None
    end: Annotated[date | None, Meta(description="Inclusive. Default: the newest day.")] = None
    limit: Limit = 150


async def status(feed: Feed, query: Query) -> Status:
    """Whether the feed is live, stale or still warming up."""
    return await feed.read(feed.status)


async def terms(feed: Feed, query: When) -> HotTerms:
    """The hot terms, now or at a past time."""
    return await feed.read(lambda history: history.terms(_in_force(feed, history, query)))


async def topics(feed: Feed, query: When) -> HotTopics:
    """The hot topics, now or at a past time."""

    def read(history: History) -> HotTopics:
        time = _in_force(feed, history, query)
        return history.tick(time, since=history.in_force(time - 1)).topics

    return await feed.read(read)


async def topic(feed: Feed, query: OneTopic) -> TopicLife:
    """One topic's life: its rank, heat and stage at each tick, and its alerts."""
    time = feed.time_of(query.at)
    life = await feed.read(lambda history: lives.topic_life(history, query.id, time))
    return _found(life, "no topic in the history has this id")


async def term(feed: Feed, query: OneTerm) -> TermLife:
    """One term's history, and its counts in each window."""
    time = feed.time_of(query.at)
    evidence = None if query.at else await feed.evidence(query.term)
    life = await feed.read(lambda history: lives.term_life(history, query.term, time, evidence))
    return _found(life, "this term has not been on a hot list; /api/search finds those that have")


async def search(feed: Feed, query: Search) -> Matches:
    """The terms and topics of the whole history that hold some words."""
    return await feed.read(lambda history: lives.search(history, query.q, query.limit))


async def alerts(feed: Feed, query: Recent) -> list[Alert]:
    """The alerts up to a time, newest first."""
    return await feed.read(lambda history: history.alerts(feed.time_of(query.at), query.limit))


async def hours(feed: Feed, query: Query) -> list[Hour]:
    """Every hour that has a snapshot, oldest first."""
    return await feed.read(History.hours)


async def cloud(feed: Feed, query: Days) -> Cloud:
    """The word cloud of a range of days."""
    _, last = _found(await feed.read(History.span), "nothing has been published yet")
    end = query.end or (last - timedelta(seconds=1)).date()
    start = query.start or date.fromordinal(max(end.toordinal() - 6, 1))
    if start > end:
        raise Refusal(400, f"start ({start}) is after end ({end})")
    return await feed.read(lambda history: word_cloud(history, start, end, query.limit))


ENDPOINTS: dict[str, Callable[[Feed, Any], Awaitable[object]]] = {
    "/api/status": status,
    "/api/terms": terms,
    "/api/terms/{term}": term,
    "/api/topics": topics,
    "/api/topics/{id}": topic,
    "/api/search": search,
    "/api/alerts": alerts,
    "/api/hours": hours,
    "/api/cloud": cloud,
}


def _in_force(feed: Feed, history: History, query: When) -> int:
    if time := history.in_force(feed.time_of(query.at)):
        return time
    first, _ = _found(history.span(), "nothing has been published yet")
    raise Refusal(404, f"the history starts at {first.isoformat()}")


def _found(answer: T | None, otherwise: str) -> T:
    if answer is None:
        raise Refusal(404, otherwise)
    return answer
