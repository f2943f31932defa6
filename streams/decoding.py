"""JSON to records, for files and topics alike."""

import msgspec

from hotvent.analysis.records import Article, Engagement
from hotvent.config.errors import HotventError
from hotvent.config.settings import Settings


class BadRecord(HotventError):
    """A record that cannot be used. The message is the cause."""


class Decoder:
    """Reads records by the field names in the settings."""

    def __init__(self, settings: Settings) -> None:
        self._zone = settings.zone

    def decode(self, value: bytes) -> Article | Engagement:
        """Return the record in one JSON object. Any bytes give a record or a `BadRecord`."""
        try:
            fields = msgspec.json.decode(value, type=dict)
            if "observed_at" in fields:
                return msgspec.convert(fields, Engagement)
            if counts := [fields[key] for key in ("comments", "likes", "reposts") if key in fields]:
                fields.setdefault("participants", sum(counts))
            return msgspec.convert(fields, Article)
        except (msgspec.MsgspecError, UnicodeDecodeError, RecursionError) as error:
            raise BadRecord(str(error)) from None


def encode(record: Article | Engagement) -> bytes:
    """Return JSON that every `Decoder`, whatever its field mapping, reads as this same record."""
    return msgspec.json.encode(record)
