"""A client of the feed API that returns typed snapshots."""

import time
from collections.abc import Callable, Iterator
from datetime import date, datetime
from http.client import HTTPException, HTTPResponse
from typing import Literal, TypeVar
from urllib.error import HTTPError
from urllib.parse import quote, urlencode, urlsplit
from urllib.request import Request, urlopen

import msgspec

from hotvent.analysis.snapshots import Alert, HotTerms, HotTopics, Tick
from hotvent.config.alerts import Watchlist
from hotvent.config.errors import HotventError
from hotvent.config.web import WebSettings
from hotvent.history.answers import (
    Articles,
    Cloud,
    Hour,
    Matches,
    Outline,
    Spread,
    TermLife,
    TopicLife,
    WatchlistLife,
)
from hotvent.streams.tls import client_context
from hotvent.web.status import Status

_TIMEOUT_SECONDS = 45  # three of the server's keep-alives
_RETRY_SECONDS = 1
_DEFAULT_URL = WebSettings().url

T = TypeVar("T")


class FeedError(HotventError):
    """The server refused, with an HTTP `status`, or could not be reached, and `status` is None."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class Client:
    """Reads from `hotvent run` or `hotvent serve`. `at` looks back to a past time.

    It reads one `channel`, by default the whole stream; `status().channels` names them all.
    A page of `Articles` has the `offset` of the next page as `next`.
    """

    def __init__(
        self, url: str = _DEFAULT_URL, token: str = "", channel: str | None = None
    ) -> None:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or "@" in parts.netloc or parts.query:
            raise FeedError("expected an address such as http://HOST:PORT, with the token apart")
        self._url, self._token = url.partition("#")[0].rstrip("/"), token.strip()
        self._channel = channel

    def channel(self, name: str | None) -> "Client":
        """Return a client of another channel of the same server."""
        return Client(self._url, self._token, name)

    def status(self) -> Status:
        return self._get(Status, "status")

    def terms(self, at: datetime | None = None) -> HotTerms:
        return self._get(HotTerms, "terms", at=at)

    def topics(self, at: datetime | None = None) -> HotTopics:
        return self._get(HotTopics, "topics", at=at)

    def outlines(self, at: datetime | None = None) -> list[Outline]:
        return self._get(list[Outline], "outlines", at=at)

    def term(self, term: str, at: datetime | None = None) -> TermLife:
        return self._get(TermLife, _path("terms", term), at=at)

    def term_articles(
        self, term: str, at: datetime | None = None, limit: int | None = None, offset: int = 0
    ) -> Articles:
        path = _path("terms", term, "articles")
        return self._get(Articles, path, at=at, limit=limit, offset=offset)

    def topic(self, topic_id: str, at: datetime | None = None) -> TopicLife:
        return self._get(TopicLife, _path("topics", topic_id), at=at)

    def topic_articles(
        self,
        topic_id: str,
        at: datetime | None = None,
        limit: int | None = None,
        offset: int = 0,
        *,
        source: str | None = None,
        author: str | None = None,
        aspect: str | None = None,
    ) -> Articles:
        path = _path("topics", topic_id, "articles")
        filters = {"source": source, "author": author, "aspect": aspect}
        return self._get(Articles, path, at=at, limit=limit, offset=offset, **filters)

    def spread(self, topic_id: str, at: datetime | None = None) -> Spread:
        return self._get(Spread, _path("topics", topic_id, "spread"), at=at)

    def watchlists(self) -> list[Watchlist]:
        return self._get(list[Watchlist], "watchlists")

    def watchlist(self, name: str, at: datetime | None = None) -> WatchlistLife:
        return self._get(WatchlistLife, _path("watchlists", name), at=at)

    def watchlist_articles(
        self, name: str, at: datetime | None = None, limit: int | None = None, offset: int = 0
    ) -> Articles:
        path = _path("watchlists", name, "articles")
        return self._get(Articles, path, at=at, limit=limit, offset=offset)

    def search(self, text: str, limit: int | None = None, offset: int = 0) -> Matches:
        return self._get(Matches, "search", q=text, limit=limit, offset=offset)

    def alerts(
        self,
        at: datetime | None = None,
        limit: int | None = None,
        *,
        before: str | None = None,
        kind: str | None = None,
        watchlist: str | None = None,
    ) -> list[Alert]:
        """`before` is the id of the last alert on the page before."""
        filters = {"before": before, "kind": kind, "watchlist": watchlist}
        return self._get(list[Alert], "alerts", at=at, limit=limit, **filters)

    def hours(self) -> list[Hour]:
        return self._get(list[Hour], "hours")

    def cloud(self, start: date | None = None, end: date | None = None) -> Cloud:
        return self._get(Cloud, "cloud", start=start, end=end)

    def report(
        self,
        form: Literal["md", "html", "xlsx"] = "md",
        at: datetime | None = None,
        *,
        language: Literal["zh", "en"] | None = None,
        topic: str | None = None,
        query: str | None = None,
    ) -> bytes:
        """Return the file of the briefing, or of the event report of a topic or some words."""
        options = {"language": language, "topic": topic, "query": query}
        return self._read("report", bytes, format=form, at=at, **options)

    def ticks(
        self,
        after: datetime | None = None,
        on_break: Callable[[FeedError], object] = lambda error: None,
    ) -> Iterator[Tick]:
        """Yield the present tick, or those after a time, and then each new one, for ever.

        A connection that breaks is told to `on_break` and made again, with no gap or repeat.
        """
        connected = False
        while True:
            try:
                with self._open("events", after=after) as response:
                    connected = True
                    for tick in _ticks_in(response):
                        after = tick.at
                        yield tick
            except FeedError as error:
                if not connected or (error.status and error.status < 500):
                    raise
                on_break(error)
            time.sleep(_RETRY_SECONDS)

    def _get(self, kind: type[T], path: str, /, **parameters: object) -> T:
        return self._read(path, msgspec.json.Decoder(kind).decode, **parameters)

    def _read(self, path: str, decode: Callable[[bytes], T], /, **parameters: object) -> T:
        with self._open(path, **parameters) as response:
            try:
                return decode(response.read())
            except (OSError, HTTPException, msgspec.DecodeError) as error:
                raise FeedError(f"cannot read the answer of {self._url}: {error}") from None

    def _open(self, path: str, **parameters: object) -> HTTPResponse:
        parameters["channel"] = self._channel
        given = {name: value for name, value in parameters.items() if value is not None}
        query = msgspec.to_builtins(given, enc_hook=lambda at: at.isoformat())  # pandas.Timestamp
        request = Request(f"{self._url}/api/{path}?{urlencode(query)}")
        if self._token:
            request.add_unredirected_header(
                "Authorization", f"Bearer {self._token}".encode().decode("latin-1")
            )
        try:
            tls = client_context() if request.type == "https" else None
            response: HTTPResponse = urlopen(request, timeout=_TIMEOUT_SECONDS, context=tls)
        except HTTPError as error:
            raise FeedError(f"{self._url}: {_reason(error)}", error.code) from None
        except (OSError, HTTPException) as error:
            cause = getattr(error, "reason", error)
            raise FeedError(
                f"cannot reach {self._url}: {cause}; is `hotvent run` or `hotvent serve` there?"
            ) from None
        return response


def _path(*segments: str) -> str:
    return "/".join(quote(segment, safe="") for segment in segments)


def _ticks_in(response: HTTPResponse) -> Iterator[Tick]:
    try:
        for line in response:
            if line.startswith(b"data: ") and line.endswith(b"\n"):
                yield msgspec.json.decode(line.removeprefix(b"data: "), type=Tick)
    except (OSError, HTTPException) as error:
        raise FeedError(f"the connection broke: {error}") from None
    raise FeedError("the server closed the connection")


def _reason(error: HTTPError) -> str:
    with error:
        try:
            return msgspec.json.decode(error.read(), type=dict[str, str])["error"]
        except (msgspec.DecodeError, KeyError):
            return f"HTTP {error.code}"
