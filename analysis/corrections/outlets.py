"""Detects from their links that two sources are one outlet.

A shared host proves nothing: a platform, an aggregator or a feed proxy serves many outlets. Two
names are one outlet if they publish the very same pages, of the site that both mostly link to.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from hotvent.analysis.records import TermRow

_SHARED_LINKS = 2
"""A feed may give all its items the same link. One is enough only for `A` and `A - Section`."""
_SHARED_SHARE = 0.1
"""Of the smaller source's links of the day. Accounts on a platform share a few by chance."""
_OWN_SHARE = 0.8
"""A source with fewer of its links on the site is an aggregator."""
_MOST_NAMES = 5
"""A page that comes under more names is a shared link, and is no evidence."""
_LINK = re.compile(r"https?://(?:www\.|m\.)?([^/?#:]+)(?::\d+)?([^#]*)", re.I)
_SUFFIX = re.compile(r"(\.(com?|org|net|gov|edu|ac))?\.[a-z]{2}$|\.[a-z]+$")
_CAMPAIGN = re.compile(r"[?&]utm_\w+=[^&]*")
_SECTION = re.compile(r"\s[-–—|>]\s|:\s|[：｜]")


class Outlet(Struct):
    """What a source is called in its links to a site."""

    site: str
    name: str
    seen_at: int


class _Link(NamedTuple):
    site: str
    page: str


_Pages = set[tuple[_Link, str]]
"""Each with its headline."""


class Outlets:
    """`known` is by source, and is stored with the `Detector`'s state."""

    def __init__(self, known: dict[str, Outlet], memory: int) -> None:
        self._known, self._memory = known, memory

    def name_of(self, row: TermRow) -> str:
        outlet = self._known.get(row.given_source)
        return outlet.name if outlet and outlet.site == _link(row.url).site else row.given_source

    def learn(
        self, now: int, new: Sequence[TermRow], twins: Sequence[TermRow], day: Iterable[TermRow]
    ) -> bool:
        """Compare the new rows with each other and the day's. Tell whether a name has changed.

        `twins` are those of the day that have a new row's headline.
        """
        for source in self._known.keys() & {row.source for row in new}:
            self._known[source].seen_at = now
        for source in [s for s, each in self._known.items() if now - each.seen_at > self._memory]:
            del self._known[source]
        if len(twins) + len(new) < 2 or not (pairs := self._pairs([*twins, *new])):
            return False
        pages: dict[str, _Pages] = {name: set() for p in pairs for name in p[:2]}
        for row in (*day, *new):
            if (name := self.name_of(row)) in pages:
                pages[name].add((_link(row.url), row.headline))
        renamed: dict[tuple[str, str], str] = {}
        for one, other, site in pairs:
            least = 1 if one == _stem(other) else _SHARED_LINKS
            if _are_one(pages[one], pages[other], site, least):
                # The site's own name goes before that of a reader who passes its pages on.
                order = sorted((site not in n.lower(), -len(pages[n]), n) for n in (one, other))
                names = [renamed.get((name, site), name) for *_, name in order]
                name = self._join(now, site, names)
                renamed |= {k: name for k, own in renamed.items() if k[1] == site and own in names}
                renamed |= {(one, site): name, (other, site): name}
        return bool(renamed)

    def _pairs(self, rows: list[TermRow]) -> list[tuple[str, str, str]]:
        """Return the names that share a page and its headline, two by two, and its site."""
        names = defaultdict(set)
        uses = Counter([row.headline for row in rows])
        for row in rows:
            if uses[row.headline] > 1 and row.given_source and (link := _link(row.url)).site:
                names[link, row.headline].add(self.name_of(row))
        return sorted(
            {
                (one, other, link.site)
                for (link, _), own in names.items()
                if len(own) <= _MOST_NAMES
                for one, other in combinations(sorted(own), 2)
            }
        )

    def _join(self, now: int, site: str, names: list[str]) -> str:
        """Call them by the part before a section's name if that is the same, or else the first."""
        stems = set(map(_stem, names))
        name = stems.pop() if len(stems) == 1 else names[0]
        for outlet in self._known.values():
            if outlet.site == site and outlet.name in names:
                outlet.name = name
        for source in names:
            self._known[source] = Outlet(site, name, now)
        return name


def with_repeats_marked(new: Sequence[TermRow], day: Sequence[TermRow]) -> list[TermRow]:
    """Mark each new row whose page has come before. One feed may have a teaser, another all."""
    headlines = {row.headline for row in new if row.url}
    twins = [row for row in day if row.headline in headlines] if headlines else []
    if len(twins) + len(new) == len(headlines):
        return list(new)
    uses = Counter([row.headline for row in (*twins, *new)])
    firsts = {_page_of(row): row for row in reversed(twins) if not row.repeats_page}
    marked = list(new)
    for place, row in enumerate(new):
        if row.url and uses[row.headline] > 1 and _link(row.url).site:
            first = firsts.setdefault(_page_of(row), row)
            # Under one name and one link, it may be a live page with ever new items.
            if first.id != row.id and (first.url, first.given_source) != (
                row.url,
                row.given_source,
            ):
                marked[place] = replace(row, repeats_page=True)
    return marked


def _page_of(row: TermRow) -> tuple[str, str, _Link]:
    return row.source, row.headline, _link(row.url)


def _stem(name: str) -> str:
    return _SECTION.split(name)[0] or name


def _are_one(one: _Pages, other: _Pages, site: str, least: int) -> bool:
    shared = len({link for link, _ in one & other if link.site == site})
    return shared >= max(least, _SHARED_SHARE * min(len(one), len(other))) and all(
        sum(link.site == site for link, _ in own) >= _OWN_SHARE * len(own) for own in (one, other)
    )


def _link(url: str) -> _Link:
    """Return a link's site and page, whatever its country, scheme and campaign.

    >>> _link("https://www.example.co.uk/a?utm_source=rss") == _link("http://example.com/a/")
    True
    >>> _link("https://blog.example.org/read?id=7")
    _Link(site='example', page='blog.example/read?id=7')
    """
    if not (match := _LINK.match(url)):
        return _Link("", "")
    host = _SUFFIX.sub("", match[1].lower())
    return _Link(host.rpartition(".")[2], host + _CAMPAIGN.sub("", match[2]).rstrip("/"))
