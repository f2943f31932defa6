from collections import defaultdict
from datetime import timedelta
from itertools import pairwise

import pytest

import hotvent
from hotvent import keywords_of_each, sample


@pytest.fixture(scope="module")
def articles():
    return {document.id: document for document, _ in keywords_of_each(sample.PATH, top=1)}


@pytest.fixture(scope="module")
def ticks():
    return list(hotvent.replay(sample.PATH))


def test_every_topic_is_told_in_its_own_words_in_order(ticks, articles):
    topics = [topic for tick in ticks for topic in tick.topics.topics]
    assert len(topics) > 100
    for topic in topics:
        own = [articles[id] for id in topic.article_ids]
        assert topic.label
        assert any(topic.label.removesuffix("…") in article.title for article in own)
        assert 1 <= len(topic.summary) == len({sentence.text for sentence in topic.summary}) <= 5
        assert all(a.published_at <= b.published_at for a, b in pairwise(topic.summary))
        for sentence in topic.summary:
            article = articles[sentence.id]
            assert article in own
            assert sentence.text in f"{article.title}\n{article.text}"
            assert (sentence.source, sentence.url) == (article.source, article.url)


def test_the_big_story_has_aspects(ticks):
    topics = (topic for tick in ticks[-12:] for topic in tick.topics.topics)
    story = max(topics, key=lambda topic: topic.article_count)
    assert len({aspect.label for aspect in story.aspects}) == len(story.aspects) >= 2
    assert all(set(aspect.article_ids) < set(story.article_ids) for aspect in story.aspects)


def test_labels_outlast_most_changes_of_their_story(ticks):
    lives = defaultdict(list)
    for topic in (topic for tick in ticks for topic in tick.topics.topics):
        lives[topic.id].append(topic)
    steps = [step for life in lives.values() for step in pairwise(life)]
    grown = [(a, b) for a, b in steps if set(a.article_ids) < set(b.article_ids)]
    assert len(grown) > 20
    assert sum(a.label != b.label for a, b in grown) < len(grown) / 5


def test_a_withdrawn_headline_is_no_longer_the_label(ticks, articles):
    tick = ticks[-4]
    topic = tick.topics.topics[0]
    when = tick.at + timedelta(minutes=1)
    withdrawals = [
        {"id": id, "withdrawn_at": when.isoformat()}
        for id in topic.article_ids
        if topic.label in articles[id].title
    ]
    records = [
        {"id": a.id, "title": a.title, "text": a.text, "source": a.source}
        | {"published_at": a.published_at.isoformat()}
        for a in articles.values()
    ]
    *_, last = hotvent.replay([*records, *withdrawals])
    story = next(t for t in last.topics.topics if set(t.article_ids) & set(topic.article_ids))
    assert withdrawals
    assert story.label != topic.label
