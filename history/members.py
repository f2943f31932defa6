"""All the articles that a topic has had, and their sources and authors."""

from collections.abc import Sequence

from msgspec import Struct

from hotvent.history.answers import Account, Arrival, Articles, Spread
from hotvent.history.articles import IN_FORCE, Times, articles_of, integers, page_of
from hotvent.history.database import as_json
from hotvent.history.reader import History
from hotvent.history.tables import KEY_BITS

_MOST_SOURCES, _MOST_POSTS = 200, 10

_MEMBERS = f"""
WITH RECURSIVE merged (id) AS (
    SELECT :topic
    UNION SELECT merges.id FROM merges JOIN merged ON successor = merged.id WHERE time <= :time)
SELECT key FROM memberships
WHERE topic_id IN merged AND {IN_FORCE} AND key < :before << {KEY_BITS}
"""
_KEYS_OF_IDS = "SELECT key FROM articles WHERE id IN (SELECT value FROM json_each(:ids))"


class _Source(Struct):
    name: str
    articles: int
    first_key: int
    sources: int


class Selection:
    """The articles whose keys a query selects, as they were at a time."""

    def __init__(self, history: History, keys: str, time: int, **parameters: object) -> None:
        self._history, self._keys, self._time = history, keys, time
        self._parameters = {"time": time, **parameters}
        # The index holds these columns without the texts, so that few pages are read.
        self._figures = f"({keys}) CROSS JOIN articles INDEXED BY article_figures USING (key)"

    def times(self) -> Times:
        """Return when each was published."""
        query = f"SELECT key >> {KEY_BITS} AS number FROM ({self._keys})"
        return integers(self._history, query, **self._parameters)

    def page(
        self,
        offset: int = 0,
        limit: int = 50,
        source: str | None = None,
        author: str | None = None,
        ids: Sequence[str] | None = None,
    ) -> Articles:
        """Return those that pass every filter that is given, oldest first."""
        conditions = {
            "source = :source": source,
            "author = :author": author,
            f"key IN ({_KEYS_OF_IDS})": ids,
        }
        where = " AND ".join(test for test, value in conditions.items() if value is not None)
        rows = f"{self._figures} WHERE {where}" if where else f"({self._keys})"
        query = f"SELECT key AS number FROM {rows}"
        filters = {"source": source, "author": author, "ids": as_json(ids)}
        keys = integers(self._history, query, **self._parameters, **filters)
        keys.sort()
        shown = keys[offset : offset + limit].tolist()
        return page_of(self._history, shown, len(keys), offset, self._time)

    def spread(self, archived: bool) -> Spread:
        """`archived` tells whether the archive reaches back to the topic's start."""
        history, time = self._history, self._time
        # Looking the articles up takes longer than any of the three summaries, so it is done once.
        history.database.execute("DROP TABLE IF EXISTS temp.figures")
        history.database.execute(
            "CREATE TEMP TABLE figures AS "
            f"SELECT key, source, author, followers, participants FROM {self._figures}",
            self._parameters,
        )
        sources = history.rows(
            _Source,
            "SELECT source, count(*), min(key), count(*) OVER () FROM figures "
            f"WHERE source != '' GROUP BY source ORDER BY 3 LIMIT {_MOST_SOURCES}",
        )
        firsts = articles_of(history, [source.first_key for source in sources], time)
        posts = integers(
            history,
            "SELECT key AS number FROM figures WHERE participants > 0 "
            f"ORDER BY participants DESC, key LIMIT {_MOST_POSTS}",
        )
        accounts = history.rows(
            Account,
            "SELECT leading.author, most, posts, total, published_at FROM ("
            "  SELECT author, max(followers) AS most, count(*) AS posts, min(key) AS key,"
            "    cast(total(participants) AS INT) AS total FROM figures WHERE author != ''"
            "  GROUP BY author HAVING most OR total"
            f" ORDER BY total DESC, most DESC LIMIT {_MOST_POSTS}"
            ") AS leading JOIN articles USING (key) ORDER BY total DESC, most DESC, key",
        )
        return Spread(
            first=next(iter(self.page(limit=1).articles), None) if archived else None,
            source_count=sources[0].sources if sources else 0,
            sources=[
                Arrival(source.name, source.articles, first)
                for source, first in zip(sources, firsts, strict=True)
            ],
            posts=articles_of(history, posts.tolist(), time),
            accounts=accounts,
        )


class Members(Selection):
    """The articles that were in a topic at a time, or in one merged into it by then.

    For a topic that was itself merged away, they are those it had just before the merge.
    """

    def __init__(self, history: History, topic_id: str, time: int) -> None:
        time = history.in_force(time) or time
        merged = history.value("SELECT time FROM merges WHERE id = ?", topic_id)
        until = min(time, merged - 1) if merged else time
        super().__init__(history, _MEMBERS, until, topic=topic_id, before=time)
