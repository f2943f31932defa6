"""The ids that an item of a feed may go by. The `Ledger` chooses one, and keeps to it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from hotvent.analysis.records import Article
from hotvent.streams.decoding.ids import hashed, id_of

_URI = re.compile(r"(https?|tag|urn):", re.I)
_CAMPAIGN = re.compile(r"(?<=[?&])utm_\w+=[^&#]*&?")


class Item(NamedTuple):
    """An article under its best id: `link_id`, unless other items have that link too."""

    article: Article
    guid: str
    """Empty unless it tells this item from the others of its feed."""
    link_id: str
    """The id that a file's row with this link has."""
    own_id: str
    """An id that does not rest on the link alone."""
    former_id: str
    """The id that ledgers of format 1 know it by."""


def identified(articles: Sequence[Article], guids: Sequence[str], home_page: str) -> list[Item]:
    """Return the items of one download, given each one's guid, and its article as decoded."""
    links = [id_of({"url": _without_campaign(article.url)}, "") for article in articles]
    shared_guids, shared_links = _shared(guids, articles), _shared(links, articles)
    items = []
    for article, given_guid, link_id in zip(articles, guids, links, strict=True):
        guid = "" if given_guid in shared_guids else given_guid
        # A guid that is no URI is unique within its feed at best.
        is_global = _URI.match(guid) or not (given_guid or article.url)
        own_id = article.id if is_global else hashed(article.id, article.title, article.text)
        by_link = link_id and link_id not in shared_links and article.url != home_page
        best = replace(article, id=link_id if by_link else own_id)
        items.append(Item(best, guid, link_id, own_id, article.id))
    return items


def _shared(names: Iterable[str], articles: Iterable[Article]) -> set[str]:
    """Return the names that several different articles have."""
    distinct = {(name, a.title, a.text) for name, a in zip(names, articles, strict=True)}
    return {name for name, uses in Counter(name for name, *_ in distinct).items() if uses > 1}


def _without_campaign(link: str) -> str:
    """Take off what a feed adds to a link to count its clicks.

    >>> _without_campaign("https://example.org/a?p=1&utm_source=rss&utm_medium=feed")
    'https://example.org/a?p=1'
    """
    bare, count = _CAMPAIGN.subn("", link)
    return re.sub(r"[?&](?=#|$)", "", bare) if count else link
