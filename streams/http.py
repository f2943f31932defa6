"""What fetching feeds and posting to webhooks share."""

import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import cache

import aiohttp

from hotvent.streams.tls import client_context

_LONGEST_HEADER = 2**18  # as in Chromium; a Content-Security-Policy may pass aiohttp's 8 KB
_tls = cache(client_context)


def new_session(timeout: int) -> aiohttp.ClientSession:
    """Return a session that honours `HTTPS_PROXY`, and gives a request so many seconds in all."""
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(ssl=_tls()),
        timeout=aiohttp.ClientTimeout(total=timeout),
        trust_env=True,
        max_line_size=_LONGEST_HEADER,
        max_field_size=_LONGEST_HEADER,
    )


async def read_body(response: aiohttp.ClientResponse, limit: int) -> bytes:
    """Return the first bytes of an answer, after decompression, and leave the rest unread."""
    body = bytearray()
    while chunk := await response.content.read(min(limit - len(body), 2**16)):
        body += chunk
    return bytes(body)


def backoff(base: int, failures: int, ceiling: int) -> int:
    """Return ``min(base * 2 ** failures, ceiling)``, for failures in a row.

    >>> [backoff(5, failures, 60) for failures in (0, 1, 2, 999)]
    [5, 10, 20, 60]
    """
    return int(min(base << min(failures, 20), ceiling))


def seconds_to_wait(retry_after: str) -> float:
    """Read a `Retry-After` header, which is seconds or a date.

    >>> seconds_to_wait("120"), seconds_to_wait("soon")
    (120.0, 0)
    """
    with suppress(ValueError, OverflowError):
        if retry_after.isdecimal():
            return float(retry_after)
        return parsedate_to_datetime(retry_after).timestamp() - time.time()
    return 0
