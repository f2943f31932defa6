"""One conditional download of a feed, within limits of time and size."""

from http import HTTPStatus
from typing import Literal, NamedTuple

import aiohttp

from hotvent.analysis.text.links import is_web_address
from hotvent.config.errors import HotventError
from hotvent.config.feeds import FeedSettings
from hotvent.streams.http import read_body, seconds_to_wait

Fault = Literal["unreachable", "timeout", "http", "unreadable"]

_HEADERS = {
    "User-Agent": "Hotvent (feed reader)",
    "Accept": "application/rss+xml, application/atom+xml, application/feed+json, */*;q=0.8",
}
_PERMANENT = (HTTPStatus.MOVED_PERMANENTLY, HTTPStatus.PERMANENT_REDIRECT)


class FetchError(HotventError):
    """A feed that cannot be read now. The message never holds its address."""

    def __init__(self, cause: str, fault: Fault = "unreadable", retry_after: float = 0) -> None:
        super().__init__(cause)
        self.fault, self.retry_after = fault, retry_after


class FeedGone(FetchError):
    """A feed that its server has closed for good."""


class Bookmark(NamedTuple):
    """A feed's current address, and the HTTP validators of the version last read."""

    address: str
    etag: str = ""
    last_modified: str = ""


class Download(NamedTuple):
    """A version of a feed."""

    body: bytes
    charset: str
    base: str
    """The address that answered, which relative links start from."""
    bookmark: Bookmark


async def fetch(
    session: aiohttp.ClientSession, bookmark: Bookmark, settings: FeedSettings
) -> Download | None:
    """Return the feed, or None if it has not changed since the bookmark."""
    if not is_web_address(bookmark.address):
        raise FetchError("its address does not start with http:// or https://")
    conditions = {"If-None-Match": bookmark.etag, "If-Modified-Since": bookmark.last_modified}
    headers = _HEADERS | {name: value for name, value in conditions.items() if value}
    try:
        async with session.get(bookmark.address, headers=headers) as response:
            if response.status == HTTPStatus.NOT_MODIFIED:
                return None
            _check_status(response)
            body = await read_body(response, settings.max_bytes + 1)
            if len(body) > settings.max_bytes:
                raise FetchError(f"it is over {settings.max_bytes:,} bytes (feeds.max_bytes)")
            charset, base = response.charset or "", str(response.url.with_user(None))
            return Download(body, charset, base, _next_bookmark(response, bookmark))
    except TimeoutError:
        raise FetchError(
            f"no whole answer in {settings.timeout} (feeds.timeout)", "timeout"
        ) from None
    except aiohttp.ClientConnectorError as error:
        raise FetchError(f"cannot connect: {error.os_error}", "unreachable") from None
    except (aiohttp.ClientError, ValueError) as error:  # their messages quote the address
        raise FetchError(f"the request failed: {type(error).__name__}", "unreachable") from None


def _check_status(response: aiohttp.ClientResponse) -> None:
    if response.status == HTTPStatus.GONE:
        raise FeedGone("HTTP 410: the feed is gone for good; take it off the list", "http")
    if response.status != HTTPStatus.OK:
        wait = seconds_to_wait(response.headers.get("Retry-After", ""))
        raise FetchError(f"the server answered HTTP {response.status}", "http", wait)


def _next_bookmark(response: aiohttp.ClientResponse, old: Bookmark) -> Bookmark:
    moved = response.history and all(hop.status in _PERMANENT for hop in response.history)
    has_password = "Authorization" in response.request_info.headers  # a new address would lose it
    validators = (response.headers.get(name, "") for name in ("ETag", "Last-Modified"))
    etag, last_modified = (value if value.isprintable() else "" for value in validators)
    address = str(response.url) if moved and not has_password else old.address
    return Bookmark(address, etag, last_modified)
