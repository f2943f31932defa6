"""What one request or one e-mail says, whatever the service."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from hotvent.analysis.channels import id_prefix
from hotvent.analysis.snapshots import Alert
from hotvent.config.alerts import Destination
from hotvent.config.channels import WHOLE_STREAM
from hotvent.delivery.text import digest, kind_of
from hotvent.reports.briefing import Briefing
from hotvent.reports.briefing_layout import briefing_document, short_documents
from hotvent.reports.document import Chart, Note
from hotvent.reports.plain import as_plain_text
from hotvent.reports.webpage import as_webpage
from hotvent.reports.wording import Wording


class Notification(NamedTuple):
    id: str
    """The same in every attempt."""
    type: str
    at: datetime
    data: object
    """What a program gets."""
    text: str
    """What a person gets. Its first line is the subject."""
    html: str = ""


def alerts_message(alerts: Sequence[Alert], language: str, zone: ZoneInfo) -> Notification:
    """A program is sent one alert at a time, so `data` is the first."""
    first, ids = alerts[0], "-".join(alert.id for alert in alerts)
    return Notification(
        ids, f"alert.{kind_of(first)}", first.at, first, digest(alerts, language, zone)
    )


def briefing_messages(
    briefing: Briefing, channel: str, due: datetime, spacing: timedelta, to: Destination
) -> Iterator[Notification]:
    """Yield ever shorter forms of the briefing that is `due`. Ticks are at most `spacing` apart."""
    say = Wording(to.language, briefing.at.astimezone(due.tzinfo), channel)
    message_id = f"{id_prefix(channel)}briefing-{int(due.timestamp())}"
    notes = [Note(say("stale", say.now))] if briefing.at <= due - spacing else []
    full = [briefing_document(briefing, say)] if to.kind == "email" else []
    for document in [*full, *short_documents(briefing, say)]:
        # Mail programs drop SVG.
        blocks = [block for block in document.blocks if not isinstance(block, Chart)]
        document = document._replace(blocks=[*notes, *blocks])
        text, html = as_plain_text(document), as_webpage(document, say) if full else ""
        data = {"at": briefing.at, "title": document.title, "text": text}
        if channel != WHOLE_STREAM:
            data["channel"] = channel
        yield Notification(message_id, "briefing", due, data, text, html)
