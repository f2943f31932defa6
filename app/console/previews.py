"""What `hotvent check` shows: how the records of a file, a feed or a topic would be read."""

import asyncio
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import chain, islice
from pathlib import Path

from rich.table import Column
from rich.text import Text

from hotvent.analysis.records import Article, Engagement, Record, Tombstone, Watermark
from hotvent.analysis.text.shortening import shortened
from hotvent.config.settings import Settings
from hotvent.console.channel_counts import ChannelCounts
from hotvent.console.output import counted, plain, say, table, terminal
from hotvent.streams.decoding import BadRecord, Decoder
from hotvent.streams.decoding.objects import Fields, parse_object
from hotvent.streams.files.formats import Located
from hotvent.streams.files.problems import Problem, Report
from hotvent.streams.files.reading import read_stream
from hotvent.streams.files.recorded import with_recorded_every
from hotvent.streams.kafka.arrivals import arrival_of, receive

_KINDS: dict[type, str] = {Article: "article", Engagement: "engagement row", Tombstone: "tombstone"}
_MESSAGES_PEEKED = 200


class Previews:
    """Shows `shown` records of each source, and counts all that are `usable`."""

    def __init__(self, settings: Settings, shown: int, report: Report) -> None:
        self._settings, self._shown, self._report = settings, shown, report
        self._decoder, self._console = Decoder(settings, lambda _: None), terminal()
        self.usable = 0
        self.channels = ChannelCounts(settings)

    def files(self, paths: Sequence[Path]) -> None:
        """Read the files whole and together, as `replay` does."""
        firsts: defaultdict[str, list[Fields]] = defaultdict(list)

        def noted(located: Iterator[Located]) -> Iterator[Located]:
            for file, line, fields in located:
                if len(firsts[file]) < self._shown:
                    firsts[file].append(fields)
                yield file, line, fields

        settings = with_recorded_every(paths, self._settings)
        items = read_stream(paths, settings, self._report, tap=noted)
        stream = (item for item in items if not isinstance(item, Watermark))
        earliest = list(islice(stream, self._shown))
        total = self._total(chain(earliest, stream))
        if earliest and not firsts:
            self._show("A recording of Kafka topics", [], earliest)
        for file, objects in firsts.items():
            records = []
            for fields in objects:
                with suppress(BadRecord):  # reported above
                    records.append(self._decoder.record(fields))
            self._show(file, objects, records)
        self._console.print(total)

    def feeds(self, addresses: Mapping[str, str]) -> None:
        """Download each feed once. Nothing is remembered of it."""
        from hotvent.streams.feeds.addresses import masked
        from hotvent.streams.feeds.articles import read_feeds

        contents = asyncio.run(read_feeds(addresses, self._settings))
        for name, found in zip(map(masked, addresses), contents, strict=True):
            if isinstance(found, Exception):
                self._report(Problem(name, None, str(found)))
                continue
            for number, cause in found.refusals:
                self._report(Problem(name, number, cause))
            self._show(name, [], found.articles)
            self._console.print(self._total(found.articles))
            window = self._settings.windows.total
            if old := sum(article.time <= time.time() - window for article in found.articles):
                self._console.print(f"{old:,} of them are over {window} old, and would not count.")

    def topic(self, name: str) -> None:
        """Read a topic's newest records, outside any consumer group."""
        from hotvent.streams.kafka.reading import peek

        decoder = Decoder(self._settings, lambda notice: say(f"{name}: {notice}"))
        objects, records = [], []
        for message in reversed(peek(self._settings, name, max(self._shown, _MESSAGES_PEEKED))):
            try:
                if message.value:
                    objects.append(parse_object(message.value))
                arrival = arrival_of(message.timestamp)
                records.append(receive(decoder, message.key, message.value, arrival)[0])
            except BadRecord as error:
                self._report(Problem(f"{name}[{message.partition}]", message.offset, str(error)))
        self._show(f"{name}, newest first", objects[: self._shown], records)
        self._console.print(self._total(records))

    def _show(self, name: str, objects: list[Fields], records: Sequence[Record]) -> None:
        self._console.print(Text(plain(name), "bold"))
        for line in self._fields(objects):
            self._console.print(plain(line))
        names = ("Id", "Date", "Source", "Count", "Title", "Text")
        if rows := [self._row(record) for record in records[: self._shown]]:
            self._console.print(table([Column(name, overflow="fold") for name in names], rows))

    def _fields(self, objects: list[Fields]) -> Iterator[str]:
        """Say which key each field comes from, and which keys are not used."""
        opened = [self._decoder.opened(fields) for fields in objects]
        objects = [fields for fields, _ in opened]
        origins = [layout.origins(fields) for fields, layout in opened]
        if collectors := {layout.collector.name for _, layout in opened} - {""}:
            yield f"Taken for: {', '.join(sorted(collectors))}"
        found = dict.fromkeys(pair for origin in origins for pair in origin.items())
        used = {"hotvent", *(key for _, (key, _) in found)}
        unread = dict.fromkeys(key for fields in objects for key in fields if key not in used)
        if found:
            paths = ((field, ".".join((key, *steps))) for field, (key, steps) in found)
            pairs = (field if field == path else f"{path} as {field}" for field, path in paths)
            yield f"Read: {', '.join(pairs)}"
        if unread:
            yield f"Not read: {shortened(', '.join(unread), 300)}"

    def _row(self, record: Record) -> tuple[object, ...]:
        start = shortened(record.id, 24), self._date(record.time)
        if not isinstance(record, Article):
            return *start, "", getattr(record, "participants", ""), f"({_KINDS[type(record)]})", ""
        title, text = shortened(record.title, 30), shortened(record.text, 30)
        return *start, shortened(record.source, 16), record.participants, title, text

    def _total(self, records: Iterable[Record]) -> str:
        kinds: Counter[str] = Counter()
        span: tuple[int, ...] = ()
        for record in records:
            kinds[_KINDS[type(record)]] += 1
            if isinstance(record, Article):
                self.channels.add(record)
            span = min((record.time, *span)), max((record.time, *span))
        self.usable += kinds.total()
        if not span:
            return "No record can be used."
        counts = ", ".join(counted(count, kind) for kind, count in sorted(kinds.items()))
        first, last = map(self._date, span)
        return f"{counts}, from {first} to {last} ({self._settings.timezone})."

    def _date(self, moment: int) -> str:
        return f"{datetime.fromtimestamp(moment, self._settings.zone):%Y-%m-%d %H:%M}"
