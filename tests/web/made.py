"""Ticks made by hand, and ways to wait for a server."""

import time
from datetime import UTC, datetime, timedelta, timezone
from http.client import HTTPConnection
from urllib.parse import urlsplit

from hotvent.analysis.snapshots import (
    Alert,
    Aspect,
    HotTerm,
    HotTerms,
    HotTopics,
    Period,
    Sentence,
    Tick,
    Timeline,
    Topic,
)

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
    server.attend()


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
