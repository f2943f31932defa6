"""RSS and Atom in a file."""

import re
from collections.abc import Iterator

from hotvent.config.errors import HotventError
from hotvent.config.settings import Settings
from hotvent.streams.decoding import fields_of
from hotvent.streams.decoding.objects import Fields
from hotvent.streams.files.problems import Problem, Report
from hotvent.streams.files.source import Source

_ROOT = re.compile(rb"<(rss|feed|rdf:RDF|opml)[\s>]")


def is_saved_feed(head: bytes) -> bool:
    root = _ROOT.search(head, 0, 4096)
    return bool(root and root[1] != b"opml" and head.lstrip(b"\xef\xbb\xbf \t\r\n")[:1] == b"<")


def saved_items(
    source: Source, settings: Settings, report: Report, dated: bool
) -> Iterator[tuple[int, Fields]]:
    """Yield each item's number and fields, with the id that polling the feed would give it."""
    # These load feedparser and aiohttp, which other files do not need.
    from hotvent.streams.feeds.articles import documents_in
    from hotvent.streams.feeds.fetching import FetchError
    from hotvent.streams.feeds.identity import ids_of_items
    from hotvent.streams.feeds.parsing import parse_feed

    limit = settings.feeds.max_bytes
    if len(body := source.stream.read(limit + 1)) > limit:
        raise HotventError(f"{source.name} is over {limit:,} bytes (feeds.max_bytes)")
    try:
        feed = parse_feed(body, advice="--encoding gb18030 or big5")
    except FetchError as error:
        raise HotventError(f"{source.name}: {error}") from None
    documents, refusals = documents_in(feed, settings)
    for number, cause in refusals:
        report(Problem(source.name, number, cause))
    for number, ids in ids_of_items(feed, documents).items():
        if dated and not documents[number].published_at:
            cause = "the item has no date; given the feed's address, it is dated when it is fetched"
            report(Problem(source.name, number, cause))
        else:
            yield number, fields_of(documents[number]) | {"id": ids.best}
