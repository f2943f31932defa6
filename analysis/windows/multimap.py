"""A hash table from keys to the serials of the articles that have them."""

from collections import defaultdict
from collections.abc import Iterator

from xxhash import xxh3_64_digest

_HASH, _RECORD = 8, 16


class Multimap:
    """Serials are added in rising order. A dict of lists would take ten times the memory.

    Each bucket is a run of records: the hash of a key, then a serial.
    """

    def __init__(self) -> None:
        self._buckets: defaultdict[bytes, bytearray] = defaultdict(bytearray)

    def add(self, key: bytes, serial: int) -> int | None:
        """Add a serial, and return the one before it under that key."""
        bucket = self._buckets[(hashed := xxh3_64_digest(key))[:2]]
        place = bucket.rfind(hashed)
        bucket += hashed + serial.to_bytes(_HASH)
        return _serial(bucket, place) if place >= 0 else None

    def remove(self, key: bytes, serial: int) -> int | None:
        """Remove a serial, and return the one after it under that key."""
        bucket = self._buckets[(hashed := xxh3_64_digest(key))[:2]]
        place = bucket.find(hashed + serial.to_bytes(_HASH))
        del bucket[place : place + _RECORD]
        if not bucket:
            del self._buckets[hashed[:2]]
        return _serial(bucket, place) if (place := bucket.find(hashed, place)) >= 0 else None

    def get(self, key: bytes) -> Iterator[int]:
        bucket, place = self._buckets.get((hashed := xxh3_64_digest(key))[:2], b""), -_RECORD
        while (place := bucket.find(hashed, place + _RECORD)) >= 0:
            yield _serial(bucket, place)


def _serial(bucket: bytes | bytearray, place: int) -> int:
    return int.from_bytes(bucket[place + _HASH : place + _RECORD])
