"""Ticks made by hand, and ways to wait for a server."""

import time
from datetime import UTC, datetime, timedelta, timezone
from http.client import HTTPConnection
from urllib.parse import urlsplit

from msgspec.structs import replace

from hotvent.analysis.records import Tombstone
from hotvent.analysis.snapshots import (
    Alert,
    Aspect,
    Assignment,
    HotTerm,
    HotTerms,
    HotTopics,
    Period,
    Sentence,
    Tick,
    Timeline,
    Topic,
)
from hotvent.client import Client

START = datetime(2026, 3, 2, tzinfo=timezone(timedelta(hours=8)))


def at(hours=0, minutes=0):
    return START + timedelta(hours=hours, minutes=minutes)


def minutes_ago(minutes):
    return datetime.now(UTC).replace(second=0, microsecond=0) - timedelta(minutes=minutes)


def topic(name, heat=5.0, url="https://example.org/a"):
    return Topic(
        id=f"id-{name}",
        label=f"{name}的标题",
        terms=[name],
        heat=heat,
        stage="growth",
        article_count=4,
        article_ids=["a"],
        sources={f"{name}报": 4},
        participants=12,
        entered_at=START,
        period=Period(START, None),
        timeline=Timeline(START, [1, 0, 3]),
        summary=[Sentence(id="a", text=f"{name}的摘要", source=f"{name}报", url=url)],
        aspects=[Aspect(label=f"{name}的侧面", terms=[name], article_count=2, article_ids=["a"])],
    )


def tick(when, *names, ended=(), alerts=(), history_hours=288, **topic_fields):
    """Each name is a term with a topic of its own. The scores are 10, 9, 8 and so on."""
    topics = [topic(name, 10.0 - place, **topic_fields) for place, name in enumerate(names)]
    terms = [
        HotTerm(
            term=one.terms[0],
            score=one.heat,
            topic_id=one.id,
            time_factor=4.5,
            attention_factor=1.5,
            articles=7,
            expected=0.5,
            counts=[0, 1, 2, 9],
        )
        for one in topics
    ]
    return Tick(
        HotTerms(
            at=when, terms=terms, articles=30, window_sizes=[90] * 4, history_hours=history_hours
        ),
        HotTopics(at=when, topics=topics, ended=[topic(name) for name in ended]),
        [alert(when, topic(name, **topic_fields)) for name in alerts],
    )


def listing(when, *topics, ended=(), alerts=(), articles=(), withdrawn=()):
    """A tick of topics that were made apart."""
    return Tick(
        tick(when, *(one.terms[0] for one in topics)).terms,
        HotTopics(at=when, topics=list(topics), ended=list(ended)),
        list(alerts),
        list(articles),
        [Tombstone(article_id, when) for article_id in withdrawn],
    )


def article(article_id, when, title, topic=None, **fields):
    usual = {"lead": "", "source": "港湾日报", "author": None, "participants": None}
    return Assignment(
        id=article_id,
        title=title,
        url=f"https://example.org/{article_id}",
        published_at=when,
        topic_id=topic and f"id-{topic}",
        **usual | fields,
    )


def topic_of(name, articles, entered_at, heat=5.0, **fields):
    """Its label is the first headline, and its summary has them all."""
    described = {
        "label": articles[0].title,
        "article_count": len(articles),
        "article_ids": [one.id for one in articles],
        "entered_at": entered_at,
        "aspects": [],
        "summary": [Sentence(id=one.id, text=one.title, url=one.url) for one in articles],
    }
    return replace(topic(name, heat), **described | fields)


def without_articles(ticks):
    """What subscribers get."""
    return [Tick(one.terms, one.topics, one.alerts) for one in ticks]


def alert(when, about):
    return Alert(
        id=f"{about.id}-{when.timestamp():.0f}",
        at=when,
        topic_id=about.id,
        kind="burst",
        label=about.label,
        terms=about.terms,
        article_count=4,
        links=about.summary,
    )


def publish(server, *ticks):
    for one in ticks:
        server.history.add(one)
    server.history.commit()
    server.run_pending()


def indexed(server):
    """Return a client, once searches know all that has been published."""
    client = Client(server.url)
    eventually(lambda: server.run_pending() or not client.status().unindexed)
    return client


def request(url, path, **headers):
    """Return the response to a GET, unread. An underscore in a header's name is a hyphen."""
    connection = HTTPConnection(urlsplit(url).netloc, timeout=60)
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    connection.request("GET", path, headers=headers | {"Connection": "close"})
    return connection.getresponse()


def eventually(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.03)
    return result
