"""The ids seen within TW, so that an article sent again is one article."""

from collections.abc import Iterator
from functools import partial
from operator import eq

from xxhash import xxh3_64_hexdigest, xxh3_64_intdigest, xxh32_digest

from hotvent.analysis.parts import Part, pack, unpack
from hotvent.analysis.records import TermRow
from hotvent.analysis.windows.signatures import COPY_LIKENESS, HASHES

# An edit keeps at least this share of the signature; unrelated texts share about a tenth.
_EDIT_LIKENESS = 1 / 3
# A shorter headline, such as 快讯, may well head two articles.
_TELLING_HEADLINE = 8
# The parts of a mark. It is one string of bytes because TW may hold millions.
_HEADLINE, _LINK, _SIGNATURE = slice(0, 4), slice(4, 8), slice(8, None)
_NONE = xxh32_digest(b"")


def mark_of(row: TermRow, signature: bytes) -> bytes:
    """Return what is remembered of an article: hashes of its headline and link, and a signature."""
    headline = row.headline if len(row.headline) >= _TELLING_HEADLINE else ""
    return xxh32_digest(headline.encode()) + xxh32_digest(row.url.encode()) + signature


class Identities:
    """Remembers a mark for each id, by the hour of its article."""

    def __init__(self) -> None:
        self._marks: dict[int, bytes] = {}
        self._hours: dict[int, list[int]] = {}
        self._revisions: dict[int, int] = {}

    def __contains__(self, article_id: str) -> bool:
        return _hash(article_id) in self._marks

    def resolve(self, article_id: str, mark: bytes, alias: str | None) -> str:
        """Return the id itself, or one made from it if it already names a different article.

        `alias` is the id that was last made from it.
        """
        for candidate in (alias, article_id) if alias else (article_id,):
            known = self._marks.get(_hash(candidate))
            if _same_article(known, mark) if known else candidate == article_id:
                return candidate
        return f"{article_id}~{xxh3_64_hexdigest(mark)[:8]}"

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
        while (hour := min(self._hours, default=first_hour)) < first_hour:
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


def _same_article(known: bytes, new: bytes) -> bool:
    """Tell an edit from another article, where the id is the same."""
    if known[_LINK] == new[_LINK] != _NONE:
        return True
    likeness: float = sum(map(eq, known[_SIGNATURE], new[_SIGNATURE])) / HASHES
    if _NONE not in (known[_LINK], new[_LINK]):
        return likeness >= COPY_LIKENESS  # under another link it must be nearly the same text
    return likeness >= _EDIT_LIKENESS or known[_HEADLINE] == new[_HEADLINE] != _NONE
