"""The web application: which address leads to what."""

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
from hotvent.web.endpoints import ENDPOINTS, Query, Recent, RequestError
from hotvent.web.feed import ChannelFeed, ServerContext
from hotvent.web.openapi import Error, Resume, documents
from hotvent.web.reports import ReportQuery, download
from hotvent.web.status import RuntimeState

_STATIC = Path(__file__).with_name("static")
_STUCK_SECONDS = 10 * MINUTE

Q = TypeVar("Q", bound=Query)
Feeds = Mapping[str, ChannelFeed]


def application(feeds: Feeds, context: ServerContext) -> web.Application:
    app = web.Application(middlewares=[_errors_as_json, guard(context.settings.web)])
    app.on_response_prepare.append(add_headers)
    app.on_shutdown.extend(feed.subscriptions.disconnect_all for feed in feeds.values())
    for path, endpoint in ENDPOINTS.items():
        query = get_type_hints(endpoint)["query"]
        app.router.add_get(path.replace("}", ":.+}"), partial(_answer, feeds, endpoint, query))
    app.router.add_get("/api/events", partial(_subscribe, feeds), allow_head=False)
    app.router.add_get("/api/report", partial(_report, feeds))
    app.router.add_get("/alerts.atom", partial(_atom, feeds))
    for name, generate in documents(context.settings).items():
        folder = "" if name.endswith("api") else "/schemas"
        app.router.add_get(f"{folder}/{name}.json", partial(_document, cache(generate)))
    app.router.add_get("/livez", partial(_livez, context.runtime))
    app.router.add_get("/readyz", partial(_readyz, feeds, context.runtime))
    app.router.add_get("/", partial(_file, _STATIC / "index.html"))
    for file in _STATIC.rglob("*.*"):
        app.router.add_get(f"/static/{file.relative_to(_STATIC).as_posix()}", partial(_file, file))
    return app


@web.middleware
async def _errors_as_json(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except RequestError as error:
        return _json(Error(str(error)), error.status)
    except web.HTTPNotFound:
        return _json(Error("nothing is at this address; /openapi.json lists what there is"), 404)


async def _answer(
    feeds: Feeds,
    endpoint: Callable[[ChannelFeed, Any], Awaitable[object]],
    query: type[Query],
    request: web.Request,
) -> web.Response:
    return _json(await endpoint(*_addressed(feeds, request, query)))


async def _subscribe(feeds: Feeds, request: web.Request) -> web.StreamResponse:
    feed, query = _addressed(feeds, request, Resume)
    if not (last_id := request.headers.get("Last-Event-ID")):
        return await feed.subscriptions.stream(
            request, feed.time_of(query.after) if query.after else None
        )
    if not re.fullmatch("[0-9]{1,12}", last_id):
        raise RequestError(
            400, "Last-Event-ID must be the id of an event: its time in epoch seconds"
        )
    return await feed.subscriptions.stream(request, int(last_id))


async def _atom(feeds: Feeds, request: web.Request) -> web.Response:
    feed, query = _addressed(feeds, request, Recent)
    site = f"{request.headers.get('X-Forwarded-Proto', request.scheme)}://{request.host}/"
    body = atom_feed(await endpoints.alerts(feed, query), site, feed.channel)
    return web.Response(body=body, content_type="application/atom+xml")


async def _report(feeds: Feeds, request: web.Request) -> web.Response:
    return await download(*_addressed(feeds, request, ReportQuery))


async def _document(generate: Callable[[], object], request: web.Request) -> web.Response:
    return _json(generate())


async def _file(path: Path, request: web.Request) -> web.FileResponse:
    return web.FileResponse(path)


async def _livez(runtime: RuntimeState, request: web.Request) -> web.Response:
    moving = time.monotonic() - runtime.heartbeat < _STUCK_SECONDS
    return _probe(ticks=moving or runtime.mode == "loading")


async def _readyz(feeds: Feeds, runtime: RuntimeState, request: web.Request) -> web.Response:
    indexed = loaded = runtime.mode != "loading"
    for feed in feeds.values():  # one by one, since the indexers share a thread
        indexed = indexed and await feed.indexer.is_ready()
    return _probe(history=loaded, index=indexed, source=runtime.connected)


def _probe(**checks: bool) -> web.Response:
    lines = [f"[+]{name} ok\n" if good else f"[-]{name} failed\n" for name, good in checks.items()]
    return web.Response(text="".join(lines), status=200 if all(checks.values()) else 503)


def _addressed(feeds: Feeds, request: web.Request, kind: type[Q]) -> tuple[ChannelFeed, Q]:
    """Return a request's channel and parameters."""
    query = _parse(request, kind)
    try:
        return feeds[choose_channel(query.channel, list(feeds))], query
    except HotventError as error:
        raise RequestError(404, str(error)) from None


def _parse(request: web.Request, kind: type[Q]) -> Q:
    values = {name: value for name, value in request.query.items() if value} | request.match_info
    for name in values.keys() & {"at", "after"}:
        values[name] = _full_time(values[name])
    try:
        return msgspec.convert(values, kind, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise RequestError(400, f"bad parameter: {error}") from None


def _full_time(text: str) -> str:
    """Complete a time in any ISO 8601 form. A query string turns its zone's plus into a space.

    >>> _full_time("2026-06-16T09:30 08:00")
    '2026-06-16T09:30:00+08:00'
    """
    try:
        return datetime.fromisoformat(re.sub(r"(:[\d.]+) ", r"\1+", text)).isoformat()
    except ValueError:
        raise RequestError(400, f"expected a time such as 2026-06-16T09:30, got {text!r}") from None


def _json(answer: object, status: int = 200) -> web.Response:
    body = msgspec.json.encode(answer)
    return web.Response(body=body, status=status, content_type="application/json")
