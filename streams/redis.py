"""The view in Redis: the latest snapshots, and every term's document frequency in each window.

It is only ever overwritten, whole, from the workers' state, so losing it loses nothing.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

import msgspec
import numpy as np
import redis
from msgspec import Struct
from redis.backoff import NoBackoff
from redis.connection import parse_url
from redis.exceptions import RedisClusterException
from redis.retry import Retry

from hotvent.analysis.arrays import Keys
from hotvent.analysis.snapshots import Evidence, HotTerms, Tick
from hotvent.analysis.terms.hot_terms import Name, RankedName, evidence_of, hot_term
from hotvent.analysis.text.keys import keys_of
from hotvent.analysis.windows.frequencies import Counts, WordCounts
from hotvent.config.channels import WHOLE_STREAM
from hotvent.config.errors import HotventError
from hotvent.config.settings import Settings
from hotvent.streams.tls import TOO_STRICT

_SHARD_SHIFT = 56  # a term's shard is the first byte of its key
_PATIENCE = 3


class _Windows(Struct, tag="windows/1"):
    at: datetime
    window_sizes: list[int]
    day_size: int


class RedisView:
    """One channel's view. Calls block, from any thread. With no `redis.url` it shows nothing."""

    def __init__(self, settings: Settings, channel: str = WHOLE_STREAM) -> None:
        self._settings, prefix = settings.redis, settings.kafka.topic_prefix
        self._prefix = f"{{{prefix}}}" if self._settings.cluster else prefix  # all in one slot
        if channel != WHOLE_STREAM:
            self._prefix += f":channels:{channel}"
        self._options = _options(self._settings.url.reveal())

    @cached_property
    def _client(self) -> Any:
        """A cluster's client connects at once, so it is made only when it is needed."""
        kind: Any = redis.RedisCluster if self._settings.cluster else redis.Redis
        return kind.from_url(self._settings.url.reveal(), **self._options)

    def shown(self) -> datetime | None:
        """Return the tick that Redis holds."""
        if not self._options:
            return None
        with self._explained():
            names = [self._key(name) for name in ("hot-terms", "hot-topics", "frequencies")]
            whole, windows = (
                self._client.pipeline(transaction=True)
                .exists(*names)
                .get(self._key("windows"))
                .execute()
            )
        try:
            return msgspec.json.decode(windows, type=_Windows).at if whole == len(names) else None
        except (msgspec.DecodeError, TypeError):
            return None

    def write(self, tick: Tick, keys: Keys, counts: Counts) -> None:
        """Replace the view. `keys` are sorted, and `counts` are theirs."""
        table = np.empty(len(keys), _row_type(len(counts.windows)))
        table["key"], table["windows"], table["day"] = keys, counts.windows.T, counts.day
        shards = np.split(table, (keys >> _SHARD_SHIFT).searchsorted(np.arange(1, 256, dtype="u8")))
        windows = _Windows(tick.at, counts.window_sizes, counts.day_size)
        with self._explained(), self._client.pipeline(transaction=True) as change:
            for name, value in ("hot-terms", tick.terms), ("hot-topics", tick.topics):
                change.set(self._key(name), msgspec.json.encode(value))
            change.set(self._key("windows"), msgspec.json.encode(windows))
            change.hset(self._key("frequencies"), mapping=dict(enumerate(map(bytes, shards))))
            change.execute()

    def evidence(self, term: str) -> Evidence | None:
        """Return how a listed term, or any single word in the windows, stood at the last tick."""
        if not (self._options and term):
            return None
        key = int(keys_of([term])[0])
        with self._explained(), self._client.pipeline(transaction=True) as query:
            query.get(self._key("hot-terms")).get(self._key("windows"))
            terms, windows, shard = query.hget(
                self._key("frequencies"), key >> _SHARD_SHIFT
            ).execute()
        if not (terms and windows):
            return None
        counts = _counts_of(key, shard, msgspec.json.decode(windows, type=_Windows))
        listed, word = (
            msgspec.json.decode(terms, type=HotTerms).terms,
            RankedName(Name(term, key), 0, 1),
        )
        evidence = evidence_of(term, listed, lambda: hot_term(word, counts), [])
        return evidence if evidence.rank or any(counts.windows) else None

    def _key(self, name: str) -> str:
        return f"{self._prefix}:{name}"

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (redis.RedisError, RedisClusterException) as error:
            raise HotventError(
                f"Redis failed: {str(error).rstrip('.')}; check that it runs, redis.url, which "
                "may be empty to do without, and redis.cluster, which a Redis Cluster needs"
            ) from None


def _options(url: str) -> dict[str, Any]:
    """Check an address, and return the client's arguments. With no address there are none."""
    if not url:
        return {}
    timing = {"socket_timeout": _PATIENCE, "socket_connect_timeout": _PATIENCE}
    try:
        if "@" in url and "@" not in urlsplit(url).netloc:
            raise ValueError  # a piece of the password would be taken for the host
        tls = {"ssl_exclude_verify_flags": [TOO_STRICT]} if url.startswith("rediss:") else {}
        parse_url(url)  # type: ignore[no-untyped-call]
        return {"retry": Retry(NoBackoff(), 1), **timing, **tls}
    except ValueError:  # its message may quote a piece of the password
        raise HotventError(
            "redis.url must look like redis://:PASSWORD@HOST:6379/0, with signs percent-encoded"
        ) from None


def _row_type(windows: int) -> np.dtype[np.void]:
    return np.dtype([("key", "<u8"), ("windows", "<i4", (windows,)), ("day", "<i4")])


def _counts_of(key: int, shard: bytes | None, windows: _Windows) -> WordCounts:
    table = np.frombuffer(shard or b"", _row_type(len(windows.window_sizes)))
    rows = table[table["key"] == key]  # one, or none for an unknown word
    counts, day = rows["windows"].sum(axis=0).tolist(), int(rows["day"].sum())
    return WordCounts(key, counts, windows.window_sizes, day, windows.day_size)
