"""A map from article ids to bytes, whose entries expire and are stored by period."""

import math
from collections.abc import Iterator
from functools import partial

from xxhash import xxh3_64_intdigest

from hotvent.analysis.parts import Part, pack, unpack


class ExpiringMap:
    """Each entry belongs to a numbered period, such as an hour. It is one part of the state, so a
    checkpoint writes only the periods that changed. Ids are kept as hashes, as there are millions.
    """

    def __init__(self, kind: str) -> None:
        self.kind = kind
        self._values: dict[int, bytes] = {}
        self._periods: dict[int, dict[int, None]] = {}
        self._revisions: dict[int, int] = {}
        self._oldest = math.inf

    def __contains__(self, article_id: str) -> bool:
        return _hash(article_id) in self._values

    def get(self, article_id: str) -> bytes | None:
        return self._values.get(_hash(article_id))

    def put(self, article_id: str, value: bytes, period: int, now: int) -> None:
        """Set a value. An id that is there already must be given the same period."""
        self._values[key := _hash(article_id)] = value
        self._periods.setdefault(period, {})[key] = None
        self._revisions[period], self._oldest = now, min(self._oldest, period)

    def remove(self, article_id: str, period: int, now: int) -> None:
        del self._values[key := _hash(article_id)], self._periods[period][key]
        self._revisions[period] = now

    def expire(self, first_period: int) -> int:
        """Drop the periods before one, and return how many entries they had."""
        before = len(self._values)
        if self._oldest < first_period:
            for period in [period for period in self._periods if period < first_period]:
                del self._revisions[period]
                for key in self._periods.pop(period):
                    del self._values[key]
            self._oldest = first_period
        return before - len(self._values)

    def parts(self) -> Iterator[Part]:
        for period in self._periods:
            yield f"{self.kind}/{period}/{self._revisions[period]}", partial(self._pack, period)

    def load(self, part: bytes) -> None:
        period, self._revisions[period], values = unpack(part, tuple[int, int, dict[int, bytes]])
        self._periods[period] = dict.fromkeys(values)
        self._values |= values
        self._oldest = min(self._oldest, period)

    def _pack(self, period: int) -> bytes:
        values = {key: self._values[key] for key in self._periods[period]}
        return pack((period, self._revisions[period], values))


def _hash(article_id: str) -> int:
    return xxh3_64_intdigest(article_id.encode())
