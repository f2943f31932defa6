"""Suppresses repeated alerts: a topic inherits the last alert through merges and splits."""

from msgspec import Struct

from hotvent.analysis.snapshots import Topic
from hotvent.config.values import DAY

_MOST_ARTICLES = 1000


class Alerted(Struct):
    """A topic that has alerted or been muted, or that continues one that has."""

    at: int = 0
    """The time of the story's last alert."""
    size: int = 0
    """Its articles in the 24 hours before that."""
    own_size: int = 0
    """The size at the last alert under this very topic id, if that was within TW."""
    muted: bool = False
    seen_at: int = 0
    """The last tick at which it got an article or a count."""
    article_ids: list[str] = []
    """The latest articles that it has held, with those that it has since lost to other topics."""

    def see(self, now: int, topic: Topic) -> None:
        held = set(topic.article_ids)
        lost = [article for article in self.article_ids if article not in held]
        self.seen_at, self.article_ids = now, [*lost, *topic.article_ids][-_MOST_ARTICLES:]


def recall(alerted: dict[str, Alerted], topic: Topic) -> Alerted | None:
    """Return what is known of a topic, which inherits the last alert of those that it continues."""
    predecessors = [alerted[each] for each in topic.merged_from if each in alerted]
    if topic.id not in alerted:
        predecessors = predecessors or _origins(alerted, topic)
        if not predecessors:
            return None
        alerted[topic.id] = Alerted(muted=all(each.muted for each in predecessors))
    known = alerted[topic.id]
    known.at, known.size = max((each.at, each.size) for each in (known, *predecessors))
    return known


def forget(alerted: dict[str, Alerted], now: int, memory: int) -> None:
    """Drop what is older than `memory`, and articles that have left the day."""
    for topic_id, known in list(alerted.items()):
        if now - known.seen_at > memory:
            del alerted[topic_id]
        if now - known.seen_at > DAY:
            known.article_ids.clear()
        if now - known.at > memory:
            known.own_size, known.muted = 0, False


def _origins(alerted: dict[str, Alerted], topic: Topic) -> list[Alerted]:
    """Return the topic that it split from, or those that together held half of its articles."""
    if topic.split_from and topic.split_from in alerted:
        return [alerted[topic.split_from]]
    articles = set(topic.article_ids)
    sharing = [known for known in alerted.values() if not articles.isdisjoint(known.article_ids)]
    new = articles.difference(*(known.article_ids for known in sharing))
    return sharing if 2 * len(new) <= len(articles) else []
