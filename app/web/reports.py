"""The briefing and the event report as downloads."""

from time import monotonic
from typing import Annotated
from urllib.parse import quote

from aiohttp import web
from msgspec import Meta

from hotvent.history.alerts import known_watchlists
from hotvent.history.index import is_indexed_before
from hotvent.history.reader import History
from hotvent.reports.entries import NoReport
from hotvent.reports.files import MEDIA_TYPES, Format, ReportFile, make_report
from hotvent.reports.wording import Language
from hotvent.web.endpoints import RequestError, Text, When
from hotvent.web.feed import ChannelFeed

_INDEX_SECONDS = 20


class ReportQuery(When):
    format: Format = "html"
    language: Annotated[Language | None, Meta(description="Default: the headlines' own.")] = None
    topic: Annotated[Text | None, Meta(description="A topic's id, for its event report.")] = None
    query: Annotated[Text | None, Meta(description="Words, for their event report.")] = None


async def download(feed: ChannelFeed, asked: ReportQuery) -> web.Response:
    if asked.topic and asked.query:
        raise RequestError(400, "give topic or query, not both")

    def make(history: History) -> ReportFile | None:
        time = feed.time_of(asked.at)
        watchlists = known_watchlists(history, feed.settings.alerts.watchlists)
        searches = asked.query or (watchlists and not asked.topic)
        if searches and not is_indexed_before(history.database, history.in_force(time)):
            return None
        subject = asked.topic, asked.query
        return make_report(history, time, watchlists, asked.format, asked.language, *subject)

    deadline = monotonic() + _INDEX_SECONDS
    try:
        while not (file := await feed.search(make)):
            if monotonic() > deadline:
                raise RequestError(503, "the search index is catching up; try again in a while")
    except NoReport as error:
        raise RequestError(404, str(error)) from None
    headers = {
        "Content-Type": MEDIA_TYPES[asked.format],
        "Content-Disposition": f'attachment; filename="{quote(file.name)}"',
    }
    return web.Response(body=file.content, headers=headers)
