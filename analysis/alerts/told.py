"""The stories that have been alerted, known again through merges, splits and returns."""

from collections.abc import Sequence

from msgspec import Struct

from hotvent.analysis.snapshots import Topic
from hotvent.config.values import DAY

_MOST_TOPICS, _MOST_ARTICLES = 50, 1000


class Told(Struct):
    """A story that has been alerted, or muted."""

    at: int
    """The time of its last alert."""
    size: int
    """Its articles in the 24 hours before that."""
    muted: bool
    seen_at: int = 0
    """The last tick that brought news of it."""
    topic_ids: list[str] = []
    article_ids: list[str] = []
    """The latest articles that any of its topics has held."""

    def extend(self, now: int, topic: Topic) -> None:
        self.seen_at = now
        self.topic_ids = _latest(self.topic_ids, [topic.id], _MOST_TOPICS)
        self.article_ids = _latest(self.article_ids, topic.article_ids, _MOST_ARTICLES)


def continued_by(topic: Topic, stories: Sequence[Told]) -> list[Told]:
    """Return the stories that a topic is, has merged with, or has half of its articles from."""
    kin = {topic.id, topic.split_from, *topic.merged_from}
    if found := [story for story in stories if not kin.isdisjoint(story.topic_ids)]:
        return found
    articles = set(topic.article_ids)
    found = [story for story in stories if not articles.isdisjoint(story.article_ids)]
    untold = articles.difference(*(story.article_ids for story in found))
    return found if 2 * len(untold) <= len(articles) else []


def forget(stories: list[Told], now: int, memory: int) -> None:
    """Drop the stories with no news for `memory`, and articles that no topic can hold any more."""
    stories[:] = [story for story in stories if now - story.seen_at <= memory]
    for story in stories:
        if now - story.seen_at > DAY:
            story.article_ids.clear()


def _latest(old: list[str], new: list[str], most: int) -> list[str]:
    renewed = set(new)
    return [*(each for each in old if each not in renewed), *new][-most:]
