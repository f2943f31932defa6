"""Which channels a record goes to, and the `Detector` of one channel."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec import UNSET, UnsetType
from msgspec.structs import replace
from xxhash import xxh3_64_hexdigest

from hotvent.analysis.corrections.ignoring import name_key
from hotvent.analysis.detector import Detector
from hotvent.analysis.records import Article, Engagement, Record, Row
from hotvent.analysis.segmenter import TEXT_CHARACTERS
from hotvent.analysis.snapshots import Tick
from hotvent.analysis.text.characters import fold_all
from hotvent.analysis.text.markup import without_markup
from hotvent.analysis.text.tokenizer import any_word, holds
from hotvent.config.channels import WHOLE_STREAM
from hotvent.config.corrections import SourceAlias, WordAlias
from hotvent.config.settings import Settings
from hotvent.config.values import HOUR

_Rule = tuple[str, str]
"""A channel's name, and one of its sections, sources or words as the settings spell it."""
_Index = dict[str, set[_Rule]]
"""The rules that each folded section, source or word matches."""


class Router:
    """Routes each record by its own fields. It keeps no state, so every worker routes alike.

    A count or a withdrawal names only an id, so it goes to every channel. An article that comes
    again in another section joins that channel too, as feeds list one article in several.
    """

    def __init__(self, settings: Settings, names: Sequence[str] = ()) -> None:
        """Route to the channels with these names, or else to all."""
        self._names, corrections = names or settings.channel_names, settings.corrections
        channels = [channel for channel in settings.channels if channel.name in self._names]
        self._sections = _index({each.name: each.sections for each in channels}, ())
        self._sources = _index({each.name: each.sources for each in channels}, corrections.sources)
        words = _index({each.name: each.words for each in channels}, corrections.words)
        self._pattern = re.compile(any_word(sorted(words))) if words else None
        # The pattern finds only the longest of the words that start at one place.
        self._words = {
            word: {rule for start in _prefixes(word, words) for rule in words[start]}
            for word in words
        }

    def channels_of(self, record: Record) -> Sequence[str]:
        """Return the channels that take a record, in the order of their names."""
        if not isinstance(record, Article):
            return self._names
        found = {WHOLE_STREAM, *(channel for channel, _ in self.matches(record))}
        return [name for name in self._names if name in found]

    def matches(self, article: Article) -> Iterator[_Rule]:
        for section in article.sections if self._sections else ():
            yield from self._sections.get(name_key(section), ())
        if self._sources:
            yield from self._sources.get(name_key(article.source), ())
        if self._pattern:
            texts = [article.title[:TEXT_CHARACTERS], article.text[:TEXT_CHARACTERS]]
            text, start = without_markup(fold_all(texts)), 0
            while match := self._pattern.search(text, start):
                yield from self._words[match[0]]
                start = match.start() + 1

    def split(self, records: Sequence[Record], rows: Sequence[Row]) -> dict[str, list[Row]]:
        """Return each channel's share of the rows that the `Segmenter` made of the records."""
        by_channel: dict[str, list[Row]] = {name: [] for name in self._names}
        for record, row in zip(records, rows, strict=True):
            for name in self.channels_of(record):
                by_channel[name].append(row)
        return by_channel


class ChannelDetector(Detector):
    """The `Detector` of one channel or of the whole stream. Its ticks name the channel."""

    def __init__(self, settings: Settings, channel: str, parts: Mapping[str, bytes] = {}) -> None:
        super().__init__(settings, parts)
        self.channel = channel

    def advance(self, until: int) -> Iterator[Tick]:
        for tick in super().advance(until):
            yield with_channel(tick, self.channel)
        if self.channel != WHOLE_STREAM and not self.clock:
            self._drop_counts(until - HOUR)

    def _drop_counts(self, before: int) -> None:
        """Until its first article, a channel would hold the counts of all the others for ever."""
        if self._backlog.earliest(articles_only=True) is None:
            self.add(row for row in self._backlog.take(before) if not isinstance(row, Engagement))


def with_channel(tick: Tick, channel: str) -> Tick:
    """Return a tick whose lists and alerts name a channel. Those of the whole stream name none."""
    if tick.channel == channel:
        return tick
    name: str | UnsetType = UNSET if channel == WHOLE_STREAM else channel
    return replace(
        tick,
        terms=replace(tick.terms, channel=name),
        topics=replace(tick.topics, channel=name),
        alerts=[
            replace(alert, channel=name, id=id_prefix(channel) + alert.id.rpartition("-")[2])
            for alert in tick.alerts
        ],
    )


def id_prefix(channel: str) -> str:
    """Return the start of the ids of a channel's alerts, since receivers drop repeats by id.

    It is a hash because ids go into HTTP headers, and a name need not be ASCII.
    """
    return "" if channel == WHOLE_STREAM else f"{xxh3_64_hexdigest(channel.encode())}-"


def _index(
    wanted: Mapping[str, Iterable[str]], aliases: Sequence[WordAlias | SourceAlias]
) -> _Index:
    tables = [{name_key(name) for name in (table.name, *table.aliases)} for table in aliases]
    spellings = {key: table for table in tables for key in table}
    index: _Index = defaultdict(set)
    for channel, names in wanted.items():
        for name in names:
            for spelling in spellings.get(key := name_key(name), [key]):
                index[spelling].add((channel, name))
    return dict(index)


def _prefixes(word: str, words: _Index) -> list[str]:
    """Return the words that a word starts with, itself included, but no part of a Latin word."""
    starts = (word[:end] for end in range(1, len(word) + 1))
    return [start for start in starts if start == word or (start in words and holds(word, start))]
