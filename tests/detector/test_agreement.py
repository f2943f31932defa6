"""On random streams of every kind of row, the figures agree and a restore changes no byte."""

import random
from collections import Counter
from datetime import timedelta

import pytest
from msgspec.json import encode
from msgspec.structs import replace

from hotvent import Article, Tombstone
from hotvent.analysis.detector import Detector
from hotvent.analysis.records import Author
from hotvent.analysis.segmenter import Segmenter
from hotvent.analysis.text.characters import fold
from hotvent.analysis.windows.identities import given_id
from hotvent.config.values import DAY, HOUR
from tests.detector.streams import (
    DETAILS,
    EVERYDAY,
    chatter,
    count,
    detect,
    names,
    settings,
    story,
    when,
)

NAMES = ["青石岭", "老鸦山口", "天枢号", "罗慕白", "Blue Ridge", "白鹭大桥"]
CHANGES = [
    {},
    {"corrections__ignore_sources": ["outlet-1"]},
    {"corrections__ignore_headlines": ["青石岭"]},
    {"corrections__block_stories": ["天枢号"], "corrections__block_terms": ["罗慕白"]},
    {"corrections__words": [{"name": "青石岭", "aliases": ["老鸦山口"]}]},
    {"corrections__sources": [{"name": "outlet-0", "aliases": ["outlet-2"]}]},
    {"ranking__top": 2},
]


def random_story(rng, tag, size):
    name, details = rng.choice(NAMES), rng.choice(list(DETAILS.values())).split()
    start, hours = when(hours=rng.uniform(0, 40)), rng.choice([1, 8, 30])
    has_counts = rng.random() < 0.5
    for number in range(size):
        words = rng.sample(rng.choice([details, details[:7], details[7:]]), 5)
        yield Article(
            id=f"{tag}-{number}",
            title="，".join([name, *words[:2], rng.choice(EVERYDAY)]),
            text="，".join([name, *words[2:], *rng.sample(EVERYDAY, 4)]) + "。",
            published_at=start + timedelta(hours=rng.uniform(0, hours)),
            source=f"outlet-{rng.randrange(8)}",
            url=rng.choice(["", f"https://example.com/{tag}/{number}"]),
            author=rng.choice([None, Author(f"author-{rng.randrange(9)}")]),
            participants=rng.randrange(500) if has_counts else None,
        )


def follow_ups(rng, article, other):
    """Return one thing that may happen to an article later."""
    at = article.published_at + timedelta(hours=rng.choice([0, 1, 5, 23.5, 30]) + rng.random())
    again = replace(article, published_at=at)
    twin = replace(other, id=article.id, published_at=at)
    third = next(random_story(rng, "third", 1))
    older_twin = replace(third, id=article.id, published_at=at - timedelta(hours=20))
    return rng.choice(
        [
            [replace(again, title=f"{other.title}，更正")],
            [replace(again, participants=rng.randrange(5000))],
            [replace(again, id=f"{article.id}-empty", title="", text="")],
            [replace(again, id=f"{article.id}-{n}", source=f"site-{n}") for n in range(12)],
            [twin, replace(again, published_at=at + timedelta(hours=3), participants=9000)],
            [twin, older_twin, Tombstone(article.id, at + timedelta(hours=rng.uniform(0, 30)))],
            [twin],
            [count(article.id, at - timedelta(hours=2), rng.randrange(5000))],
            [Tombstone(article.id, at)],
        ]
    )


def random_stream(rng):
    """Return records, each with the time of its arrival."""
    sizes = [rng.choice([40, 150]), *rng.choices([2, 3, 6, 15], k=5)]
    records = [each for tag, size in enumerate(sizes) for each in random_story(rng, tag, size)]
    for article, other in [rng.sample(records, 2) for _ in range(40)]:
        records += follow_ups(rng, article, other)
    records += chatter(2, per_day=rng.choice([0, 12]))
    records += [replace(each, published_at=when(8)) for each in random_story(rng, "after-a-gap", 4)]
    delays = rng.choices([0, 5 * HOUR, 30 * HOUR, 4 * DAY], [90, 6, 3, 1], k=len(records))
    return [(record.time + delay, record) for record, delay in zip(records, delays, strict=True)]


def play(seed, method, restores):
    """Yield each tick and its detector. With `restores`, rows are also added further ahead."""
    rng, chance = random.Random(seed), random.Random(seed)
    fixed = {"method": method, "every": "3h", "windows__total": "3d", "windows__active": "1d"}
    fixed["ranking__least_heat"] = rng.choice([0.05, 1])
    waiting, config = random_stream(rng), settings(**fixed)
    detector, store, start = Detector(config), {}, int(when().timestamp())
    changes = {start + rng.randrange(4, 24) * 3 * HOUR: rng.choice(CHANGES) for _ in range(2)}
    for now in range(start, start + 13 * DAY, 3 * HOUR):
        if now in changes:
            detector = Detector(config := settings(**fixed, **changes[now]), detector.save())
        # The corrections decide how a text is cut, so no row is added past a change of them.
        until = min([now + DAY * restores, *(at - 3 * HOUR for at in changes if at > now)])
        due = [(at, r) for at, r in waiting if at < now or at == r.time < until]
        waiting = [(at, r) for at, r in waiting if not (at < now or at == r.time < until)]
        if due:
            detector.add(Segmenter(config).rows([record for _, record in due]))
        for tick in detector.advance(now):
            yield tick, detector
        if restores:
            store = {name: part or store[name] for name, part in detector.save(store).items()}
            detector = Detector(config, store) if chance.random() < 0.2 else detector


def check_topic(topic, rows, assigned):
    """`rows` are the day's articles that were assigned to it, by id."""
    assert topic.article_count == len(rows) <= topic.total_articles
    assert len(topic.article_ids) == min(len(rows), 500)
    assert set(topic.article_ids) <= rows.keys()
    sources = Counter(row.source for row in rows.values() if row.source)
    assert topic.sources.items() <= sources.items()
    assert (topic.source_count, len(topic.sources)) == (len(sources), min(len(sources), 20))
    assert (topic.participants or 0) == sum(assigned[each].participants or 0 for each in rows)
    assert sum(topic.timeline.counts) >= len(rows)
    assert sum(aspect.article_count for aspect in topic.aspects) <= len(rows)
    for aspect in topic.aspects:
        assert 0 < len(aspect.article_ids) == min(aspect.article_count, 50)
        assert set(aspect.article_ids) <= rows.keys()
        assert any(aspect.label.rstrip("…") in rows[each].headline for each in rows)
    assert any(topic.label.rstrip("…") in row.headline for row in rows.values())
    for sentence in topic.summary:
        row = rows[sentence.id]
        assert sentence.text.rstrip("…") in f"{row.headline}\n{row.lead}"
        assert sentence.source == row.source
    for term in topic.terms:
        assert any(fold(term) in row.folded for row in rows.values())


def check_tick(tick, detector, assigned):
    """`assigned` has each article's last assignment, and is brought up to date."""
    assigned |= {each.id: each for each in tick.assignments}
    day = {entry.row.id: entry.row for entry in detector._store.day}
    assert tick.terms.articles == len(day)
    for row in day.values():
        assert tick.at.timestamp() - DAY <= row.time < tick.at.timestamp()
        assert (assigned[row.id].title, assigned[row.id].source) == (row.headline, row.source)
    for topic in tick.topics.topics:
        own = {id_: row for id_, row in day.items() if assigned[id_].topic_id == topic.id}
        check_topic(topic, own, assigned)
    for term in tick.terms.terms:
        assert term.topic_id in {topic.id for topic in tick.topics.topics}
        if not any(map(str.isascii, term.term)):
            assert term.articles == sum(fold(term.term) in row.folded for row in day.values()) > 0
    withdrawn = {each.id for each in tick.withdrawals}
    assert withdrawn.isdisjoint([*day, *map(given_id, day)])
    for topic in tick.topics.ended:
        assert withdrawn.isdisjoint([*topic.article_ids, *(each.id for each in topic.summary)])


def published(tick, detector):
    return encode([tick, *map(detector.evidence, NAMES[:3])])


@pytest.mark.parametrize(("seed", "method"), [(7, "hotvent"), (9, "hotvent"), (30, "paper")])
def test_the_figures_agree_and_depend_on_the_rows_alone(seed, method):
    assigned, unbroken, listed = {}, [], 0
    for tick, detector in play(seed, method, restores=False):
        check_tick(tick, detector, assigned)
        unbroken.append(published(tick, detector))
        listed += len(tick.topics.topics)
    assert listed
    assert not detector._tracker.by_story
    assert sum(map(len, detector.save().values())) < 5000, "all has expired"
    for expected, played in zip(unbroken, play(seed, method, restores=True), strict=True):
        assert published(*played) == expected


def test_the_day_may_reach_back_beyond_a_window_of_one_day():
    records = [*chatter(1, per_day=48), *story("青石岭", "flood", when(0, 23), count=12)]
    _, ticks = detect(*records, every="30m", windows__total="3d", windows__active="1d")
    assert all(term.expected >= 0 for tick in ticks for term in tick.terms.terms)
    assert "青石岭" in names(ticks[-1])
