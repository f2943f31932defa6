"""Tells an article that is sent again from another one under the same id."""

import re
from operator import eq

from xxhash import xxh3_64_hexdigest, xxh32_digest

from hotvent.analysis.records import TermRow
from hotvent.analysis.windows.copies import COPY_LIKENESS, HASHES
from hotvent.analysis.windows.expiring import ExpiringMap

_SEPARATOR = "~"
_ALIAS = re.compile(_SEPARATOR + "[0-9a-f]{8}$")
# An edit keeps at least this share of the signature; unrelated texts share about a tenth.
_EDIT_LIKENESS = 1 / 3
# A shorter headline, such as 快讯, may be that of two different articles.
_TELLING_HEADLINE = 8
# The parts of a fingerprint. It is one string of bytes because TW may hold millions.
_HEADLINE, _LINK, _SIGNATURE = slice(0, 4), slice(4, 8), slice(8, None)
_NONE = xxh32_digest(b"")


def fingerprint_of(row: TermRow, signature: bytes) -> bytes:
    """Return hashes of an article's headline and link, and the low bytes of its signature."""
    headline = row.headline if len(row.headline) >= _TELLING_HEADLINE else ""
    return xxh32_digest(headline.encode()) + xxh32_digest(row.url.encode()) + signature[::2]


def resolve(
    fingerprints: ExpiringMap, article_id: str, fingerprint: bytes, alias: str | None
) -> str:
    """Return the id itself, or one made from it if it already names a different article.

    `alias` is the id that was last made from it.
    """
    for candidate in (alias, article_id) if alias else (article_id,):
        known = fingerprints.get(candidate)
        if _same_article(known, fingerprint) if known else candidate == article_id:
            return candidate
    return f"{article_id}{_SEPARATOR}{xxh3_64_hexdigest(fingerprint)[:8]}"


def given_id(article_id: str) -> str:
    """Return the id that `resolve` made one from, or else the id itself.

    >>> given_id("7~0a1b2c3d"), given_id("7~0")
    ('7', '7~0')
    """
    return _ALIAS.sub("", article_id)


def _same_article(known: bytes, new: bytes) -> bool:
    """Tell an edit from another article, where the id is the same."""
    if known[_LINK] == new[_LINK] != _NONE:
        return True
    likeness: float = sum(map(eq, known[_SIGNATURE], new[_SIGNATURE])) / HASHES
    if _NONE not in (known[_LINK], new[_LINK]):
        return likeness >= COPY_LIKENESS  # under another link it must be nearly the same text
    return likeness >= _EDIT_LIKENESS or known[_HEADLINE] == new[_HEADLINE] != _NONE
