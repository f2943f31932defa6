"""The stories that have been alerted, known again through merges, splits and returns."""

from collections.abc import Sequence

from msgspec import Struct

from hotvent.analysis.snapshots import Topic
from hotvent.config.values import DAY

_MOST_TOPICS, _MOST_ARTICLES = 50, 1000


class Told(Struct):
    """A story that has been alerted, or muted."""

    at: int = 0
    """The time of its last alert."""
    size: int = 0
    """Its articles in the 24 hours before that."""
    muted: bool = False
    seen_at: int = 0
    """The last tick that brought news of it."""
    topics: dict[str, int] = {}
    """Its topic ids, each with its size at its own last alert, or 0."""
    article_ids: list[str] = []
    """The latest articles that any of its topics has held."""

    def tell(self, now: int, topic: Topic, muted: bool) -> None:
        self.at, self.size, self.muted = now, topic.article_count, muted
        self.topics[topic.id] = topic.article_count

    def extend(self, now: int, topic: Topic) -> None:
        self.seen_at = now
        self.topics[topic.id] = self.topics.pop(topic.id, 0)
        if len(self.topics) > _MOST_TOPICS:
            del self.topics[next(iter(self.topics))]
        held = set(topic.article_ids)
        others = [article for article in self.article_ids if article not in held]
        self.article_ids = [*others, *topic.article_ids][-_MOST_ARTICLES:]


def continued_by(topic: Topic, stories: Sequence[Told]) -> list[Told]:
    """Return the stories that a topic is, has merged with, or has half of its articles from."""
    kin = {topic.id, topic.split_from, *topic.merged_from}
    if found := [story for story in stories if not kin.isdisjoint(story.topics)]:
        return found
    articles = set(topic.article_ids)
    found = [story for story in stories if not articles.isdisjoint(story.article_ids)]
    untold = articles.difference(*(story.article_ids for story in found))
    return found if 2 * len(untold) <= len(articles) else []


def forget(stories: list[Told], now: int, memory: int) -> None:
    """Drop stories and sizes that are older than `memory`, and articles that have left the day."""
    stories[:] = [story for story in stories if now - story.seen_at <= memory]
    for story in stories:
        if now - story.seen_at > DAY:
            story.article_ids.clear()
        if now - story.at > memory:
            story.topics = dict.fromkeys(story.topics, 0)
