"""The ids seen within TW, so that an article sent again is one article."""

from collections.abc import Iterator
from functools import partial
from operator import eq

from xxhash import xxh3_64_hexdigest, xxh3_64_intdigest, xxh32_digest

from hotvent.analysis.parts import Part, pack, unpack
from hotvent.analysis.records import TermRow
from hotvent.analysis.windows.signatures import COPY_LIKENESS, HASHES

# An edit keeps at least this share of the signature; unrelated texts share about a tenth.
_EDIT_LIKENESS = HASHES / 3
# Under another headline and another link, only nearly the same text is the same article.
_MOVE_LIKENESS = COPY_LIKENESS * HASHES
_NO_URL = xxh32_digest(b"")


def mark_of(row: TermRow, signature: bytes) -> bytes:
    """Return what is remembered of an article: hashes of its headline and link, and a signature."""
    return xxh32_digest(row.headline.encode()) + xxh32_digest(row.url.encode()) + signature


class Identities:
    """Remembers a mark for each id, by the hour of its article."""

    def __init__(self) -> None:
        self._marks: dict[int, bytes] = {}
        self._hours: dict[int, list[int]] = {}
        self._revisions: dict[int, int] = {}

    def __contains__(self, article_id: str) -> bool:
        return _hash(article_id) in self._marks

    def resolve(self, article_id: str, mark: bytes) -> str:
        """Return the id itself, or one made from it if it already names a different article."""
        known = self._marks.get(_hash(article_id))
        if not known or known[:4] == mark[:4] or known[4:8] == mark[4:8] != _NO_URL:
            return article_id
        two_links = _NO_URL not in (known[4:8], mark[4:8])
        if sum(map(eq, known[8:], mark[8:])) >= (_MOVE_LIKENESS if two_links else _EDIT_LIKENESS):
            return article_id
        return f"{article_id}~{xxh3_64_hexdigest(mark[:8])[:8]}"

    def remember(self, article_id: str, mark: bytes, hour: int, now: int) -> None:
        if (key := _hash(article_id)) not in self._marks:
            self._hours.setdefault(hour, []).append(key)
        self._marks[key] = mark
        self._revisions[hour] = now

    def forget(self, article_id: str, hour: int, now: int) -> None:
        del self._marks[key := _hash(article_id)]
        self._hours[hour].remove(key)
        self._revisions[hour] = now

    def expire(self, first_hour: int) -> None:
        for hour in [hour for hour in self._hours if hour < first_hour]:
            del self._revisions[hour]
            for key in self._hours.pop(hour):
                del self._marks[key]

    def parts(self) -> Iterator[Part]:
        for hour in self._hours:
            yield f"ids/{hour}/{self._revisions[hour]}", partial(self._pack, hour)

    def load(self, part: bytes) -> None:
        hour, self._revisions[hour], marks = unpack(part, tuple[int, int, dict[int, bytes]])
        self._hours[hour] = list(marks)
        self._marks |= marks

    def _pack(self, hour: int) -> bytes:
        marks = {key: self._marks[key] for key in self._hours[hour]}
        return pack((hour, self._revisions[hour], marks))


def _hash(article_id: str) -> int:
    return xxh3_64_intdigest(article_id.encode())
