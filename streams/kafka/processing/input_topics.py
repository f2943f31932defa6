"""Which topic each input name stands for, as topics are deleted and made anew."""

from msgspec import Struct

from hotvent.config.values import MINUTE
from hotvent.streams.kafka.messages import TopicIds

# An id that is still reported so long after it was replaced is the newer one after all.
_STALE_SECONDS = MINUTE


class InputTopics(Struct):
    """Ids have no order, so the one that the rows topic names later counts as the newer."""

    ids: TopicIds = {}
    replaced: dict[str, float] = {}
    """When each earlier id gave way."""
    recreated: dict[str, float] = {}
    """When each topic was last found to be new."""

    def stale(self, ids: TopicIds, seen_at: float) -> set[str]:
        """Return the topics for which a message names an earlier id."""
        return {
            name
            for name, topic_id in ids.items()
            if topic_id in self.replaced and seen_at < self.replaced[topic_id] + _STALE_SECONDS
        }

    def adopt(self, name: str, topic_id: str, now: float) -> bool:
        """Note a topic's id, and say whether it replaces another."""
        old, self.ids[name] = self.ids.get(name, topic_id), topic_id
        if old != topic_id:
            self.replaced.pop(topic_id, None)
            self.replaced[old] = self.recreated[name] = now
        return old != topic_id
