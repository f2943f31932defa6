"""Ticks as Server-Sent Events.

A subscriber is only a position in the history, and has no queue. So one that is slow or comes
back later is sent what follows its position, misses nothing, and holds up nobody else.
"""

import asyncio
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import msgspec
from aiohttp import web

from hotvent.history.database import open_for_reading
from hotvent.history.reader import History

KEEPALIVE_SECONDS = 15
_STALL_SECONDS = 120
_HEADERS = {"Content-Type": "text/event-stream; charset=utf-8", "X-Accel-Buffering": "no"}


class Subscriptions:
    """Sends each subscriber the ticks after its position. An event's id is its tick's time."""

    def __init__(self, folder: Path) -> None:
        self._history = History(open_for_reading(folder))
        self._last = self._history.in_force()
        self._committed = asyncio.Event()
        self._requests: dict[int, web.Request] = {}
        # Subscribers that keep up share one position, so a tick is read and encoded once.
        self._event_after = lru_cache(maxsize=16)(self._read_event_after)

    def announce(self) -> None:
        """Wake the subscribers if ticks have been committed."""
        if (last := self._history.in_force()) != self._last:
            self._last = last
            self._event_after.cache_clear()
            self._committed.set()
            self._committed = asyncio.Event()

    async def stream(self, request: web.Request, after: int | None) -> web.StreamResponse:
        """Send the ticks after a time, or else from the present one on, until the reader leaves."""
        response = web.StreamResponse(headers=_HEADERS)
        position = self._last - 1 if after is None else after
        self._requests[id(request)] = request
        try:
            with suppress(ConnectionError, TimeoutError):
                await response.prepare(request)
                await self._send(response, position)
        finally:
            _abort(self._requests.pop(id(request)))
        return response

    async def disconnect_all(self, app: web.Application) -> None:
        """End every stream, because the server is stopping."""
        for request in self._requests.values():
            _abort(request)

    def close(self) -> None:
        self._history.database.close()

    async def _send(self, response: web.StreamResponse, position: int) -> None:
        await response.write(b"retry: 1000\n\n")
        while True:
            position, event = await self._next(position)
            async with asyncio.timeout(_STALL_SECONDS):
                await response.write(event)
            await asyncio.sleep(0)  # one that is far behind takes turns with the others

    async def _next(self, position: int) -> tuple[int, bytes]:
        try:
            async with asyncio.timeout(KEEPALIVE_SECONDS):
                while self._last <= max(position, 0):
                    await self._committed.wait()
        except TimeoutError:
            return position, b": keep-alive\n\n"
        return self._event_after(position)

    def _read_event_after(self, position: int) -> tuple[int, bytes]:
        with self._history.database as database:
            database.execute("BEGIN")
            if not (time := self._history.after(position)):
                raise ConnectionResetError("the history is being rebuilt")
            tick = self._history.tick(time, since=position)
        data = {"terms": tick.terms, "topics": tick.topics, "alerts": tick.alerts}
        return time, b"id: %d\nevent: tick\ndata: %b\n\n" % (time, msgspec.json.encode(data))


def _abort(request: web.Request) -> None:
    """Drop the connection at once: a graceful close would wait for a reader that has stalled."""
    if request.transport:
        request.transport.abort()
