"""Input records to entries: decoded, routed to their channels, and segmented once."""

from collections.abc import Mapping

from msgspec.structs import replace

from hotvent.analysis.channels import Router
from hotvent.analysis.records import Article, Record
from hotvent.analysis.segmenter import Segmenter
from hotvent.config.channels import WHOLE_STREAM
from hotvent.config.settings import Settings
from hotvent.streams.decoding import BadRecord, Decoder
from hotvent.streams.kafka.arrivals import arrival_of, receive
from hotvent.streams.kafka.messages import Route, SegmentedRecord
from hotvent.streams.kafka.reading import Message

Rejects = list[tuple[Message, Exception]]


class EntryMaker:
    """It keeps no state. `channels` gives the partition of each named channel."""

    def __init__(self, settings: Settings, channels: Mapping[str, int]) -> None:
        self._decoder, self._segmenter = Decoder(settings), Segmenter(settings)
        self._router = Router(settings)
        self._partitions = {**channels, WHOLE_STREAM: 0} if settings.whole_stream else channels
        known = self._partitions.values() if channels else ()
        numbers = range(max(known, default=-1) + 1)
        self._skipped = bytes(Route.SKIP if n in known else Route.UNKNOWN for n in numbers)

    def entries(
        self, messages: list[Message], rejects: Rejects, now: float
    ) -> list[SegmentedRecord]:
        """Return an entry for each usable message, and add the others to `rejects`."""
        entries: list[SegmentedRecord] = []
        records: list[Record] = []
        for message in messages:
            arrival = arrival_of(message.timestamp, now)
            try:
                record, sets_clock = receive(self._decoder, message.key, message.value, arrival)
            except BadRecord as error:
                rejects.append((message, error))
                continue
            entries.append(entry := SegmentedRecord(message.offset, arrival, sets_clock))
            if self._skipped and isinstance(record, Article):
                entry.routes = self._routes(record)
                if Route.TAKE not in entry.routes:  # only its time counts, for the watermark
                    record = replace(record, title="", text="")
            records.append(record)
        for entry, row in zip(entries, self._segmenter.rows(records), strict=True):
            entry.row = row
        return entries

    def _routes(self, article: Article) -> bytes:
        routes = bytearray(self._skipped)
        for channel in self._router.channels_of(article):
            routes[self._partitions[channel]] = Route.TAKE
        return bytes(routes)
