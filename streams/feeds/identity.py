"""The candidate ids of a feed's item. `FeedStore` chooses one, and remembers it."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from hotvent.analysis.records import Document
from hotvent.streams.decoding.ids import hashed, id_of
from hotvent.streams.feeds.parsing import ParsedFeed

_URI = re.compile(r"(https?|tag|urn):", re.I)
_CAMPAIGN = re.compile(r"(?<=[?&])utm_\w+=[^&#]*&?")


class Ids(NamedTuple):
    best: str
    """`by_link`, unless other items have that link too, or it has none: then `own`."""
    by_link: str
    """The id that a file's row with this link has."""
    own: str
    """An id that does not rest on the link alone."""
    former: str
    """The id that a store of format 1 knows it by."""
    guid: str
    """Empty unless it tells this item from the others of its feed."""


def ids_of_items(feed: ParsedFeed, documents: Mapping[int, Document]) -> dict[int, Ids]:
    """Return the ids of a feed's items, given each as it was decoded, by its number from 1."""
    guids = {number: feed.items[number - 1]["id"] for number in documents}
    links = {n: id_of({"url": _without_campaign(each.url)}, "") for n, each in documents.items()}
    shared_guids, shared_links = _shared(guids, documents), _shared(links, documents)
    found = {}
    for number, document in documents.items():
        guid, by_link = "" if guids[number] in shared_guids else guids[number], links[number]
        # A guid that is no URI is unique within its feed at best.
        is_global = _URI.match(guid) or not (guids[number] or document.url)
        own = document.id if is_global else hashed(document.id, document.title, document.text)
        is_alone = by_link and by_link not in shared_links and document.url != feed.home_page
        found[number] = Ids(by_link if is_alone else own, by_link, own, document.id, guid)
    return found


def _shared(names: Mapping[int, str], documents: Mapping[int, Document]) -> set[str]:
    """Return the names that several different items have."""
    distinct = {(names[number], each.title, each.text) for number, each in documents.items()}
    return {name for name, uses in Counter(name for name, *_ in distinct).items() if uses > 1}


def _without_campaign(link: str) -> str:
    """Remove the `utm_` parameters from a link.

    >>> _without_campaign("https://example.org/a?p=1&utm_source=rss&utm_medium=feed")
    'https://example.org/a?p=1'
    """
    bare, count = _CAMPAIGN.subn("", link)
    return re.sub(r"[?&](?=#|$)", "", bare) if count else link
