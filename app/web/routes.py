"""The web application: which address leads to what."""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable, Mapping
from datetime import datetime
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from hotvent.config.channels import choose_channel
from hotvent.config.errors import HotventError
from hotvent.config.values import MINUTE
from hotvent.web import endpoints
from hotvent.web.access import add_headers, guard
from hotvent.web.atom import atom_feed
from hotvent.web.endpoints import ENDPOINTS, Query, Recent, Refusal
from hotvent.web.feed import Feed, Shared
from hotvent.web.openapi import Error, Resume, documents
from hotvent.web.reports import Report, download
from hotvent.web.status import Origin

_STATIC = Path(__file__).with_name("static")
_STUCK_SECONDS = 10 * MINUTE

Q = TypeVar("Q", bound=Query)
Feeds = Mapping[str, Feed]


def application(feeds: Feeds, shared: Shared) -> web.Application:
    app = web.Application(middlewares=[_explain, guard(shared.settings.web)])
    app.on_response_prepare.append(add_headers)
    app.on_shutdown.extend(feed.events.dismiss for feed in feeds.values())
    for path, endpoint in ENDPOINTS.items():
        query = get_type_hints(endpoint)["query"]
        app.router.add_get(path.replace("}", ":.+}"), partial(_answer, feeds, endpoint, query))
    app.router.add_get("/api/events", partial(_subscribe, feeds), allow_head=False)
    app.router.add_get("/api/report", partial(_report, feeds))
    app.router.add_get("/alerts.atom", partial(_atom, feeds))
    for name, generate in documents(shared.settings).items():
        folder = "" if name.endswith("api") else "/schemas"
        app.router.add_get(f"{folder}/{name}.json", partial(_document, cache(generate)))
    app.router.add_get("/livez", partial(_livez, shared.origin))
    app.router.add_get("/readyz", partial(_readyz, feeds, shared.origin))
    app.router.add_get("/", partial(_file, _STATIC / "index.html"))
    for file in _STATIC.rglob("*.*"):
        app.router.add_get(f"/static/{file.relative_to(_STATIC).as_posix()}", partial(_file, file))
    return app


@web.middleware
async def _explain(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except Refusal as refusal:
        return _json(Error(str(refusal)), refusal.status)
    except web.HTTPNotFound:
        return _json(Error("nothing is at this address; /openapi.json lists what there is"), 404)


async def _answer(
    feeds: Feeds,
    endpoint: Callable[[Feed, Any], Awaitable[object]],
    query: type[Query],
    request: web.Request,
) -> web.Response:
    return _json(await endpoint(*_addressed(feeds, request, query)))


async def _subscribe(feeds: Feeds, request: web.Request) -> web.StreamResponse:
    feed, query = _addressed(feeds, request, Resume)
    if not (last_id := request.headers.get("Last-Event-ID")):
        return await feed.events.stream(request, feed.time_of(query.after) if query.after else None)
    if not re.fullmatch("[0-9]{1,12}", last_id):
        raise Refusal(400, "Last-Event-ID must be the id of an event: its time in epoch seconds")
    return await feed.events.stream(request, int(last_id))


async def _atom(feeds: Feeds, request: web.Request) -> web.Response:
    feed, query = _addressed(feeds, request, Recent)
    site = f"{request.headers.get('X-Forwarded-Proto', request.scheme)}://{request.host}/"
    body = atom_feed(await endpoints.alerts(feed, query), site, feed.channel)
    return web.Response(body=body, content_type="application/atom+xml")


async def _report(feeds: Feeds, request: web.Request) -> web.Response:
    return await download(*_addressed(feeds, request, Report))


async def _document(generate: Callable[[], object], request: web.Request) -> web.Response:
    return _json(generate())


async def _file(path: Path, request: web.Request) -> web.FileResponse:
    return web.FileResponse(path)


async def _livez(origin: Origin, request: web.Request) -> web.Response:
    moving = time.monotonic() - origin.heartbeat < _STUCK_SECONDS
    return _probe(ticks=moving or origin.mode == "loading")


async def _readyz(feeds: Feeds, origin: Origin, request: web.Request) -> web.Response:
    loaded = origin.mode != "loading"
    indexed = loaded and all(await asyncio.gather(*(f.indexer.is_ready() for f in feeds.values())))
    return _probe(history=loaded, index=indexed, source=origin.connected)


def _probe(**checks: bool) -> web.Response:
    lines = [f"[+]{name} ok\n" if good else f"[-]{name} failed\n" for name, good in checks.items()]
    return web.Response(text="".join(lines), status=200 if all(checks.values()) else 503)


def _addressed(feeds: Feeds, request: web.Request, kind: type[Q]) -> tuple[Feed, Q]:
    """Return a request's channel and parameters."""
    query = _parse(request, kind)
    try:
        return feeds[choose_channel(query.channel, list(feeds))], query
    except HotventError as error:
        raise Refusal(404, str(error)) from None


def _parse(request: web.Request, kind: type[Q]) -> Q:
    values = {name: value for name, value in request.query.items() if value} | request.match_info
    for name in values.keys() & {"at", "after"}:
        values[name] = _full_time(values[name])
    try:
        return msgspec.convert(values, kind, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise Refusal(400, f"bad parameter: {error}") from None


def _full_time(text: str) -> str:
    """Complete a time in any ISO 8601 form. A query string turns its zone's plus into a space.

    >>> _full_time("2026-06-16T09:30 08:00")
    '2026-06-16T09:30:00+08:00'
    """
    try:
        return datetime.fromisoformat(re.sub(r"(:[\d.]+) ", r"\1+", text)).isoformat()
    except ValueError:
        raise Refusal(400, f"expected a time such as 2026-06-16T09:30, got {text!r}") from None


def _json(answer: object, status: int = 200) -> web.Response:
    body = msgspec.json.encode(answer)
    return web.Response(body=body, status=status, content_type="application/json")
