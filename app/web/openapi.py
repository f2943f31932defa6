"""The OpenAPI document, generated from the endpoints' signatures."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from typing import get_type_hints

import msgspec

from hotvent.analysis.snapshots import Tick
from hotvent.config.settings import Settings
from hotvent.web.contracts import RECORDS, REFERENCE, Json, asyncapi, json_schema
from hotvent.web.endpoints import ENDPOINTS, At, Query, Recent
from hotvent.web.reports import ReportQuery


class Error(msgspec.Struct):
    """Why a request has no answer."""

    error: str


class Resume(Query):
    after: At = None


def documents(settings: Settings) -> dict[str, Callable[[], Json]]:
    """Return what generates each of the documents that describe Hotvent to programs."""
    schemas = {record: partial(json_schema, record) for record in RECORDS}
    return {**schemas, "asyncapi": partial(asyncapi, settings), "openapi": openapi}


def openapi() -> Json:
    hints = {path: get_type_hints(endpoint) for path, endpoint in ENDPOINTS.items()}
    (*answers, _, _), schemas = msgspec.json.schema_components(
        [*(hint["return"] for hint in hints.values()), Tick, Error], ref_template=REFERENCE
    )
    paths = {
        path: _get(path, endpoint.__doc__, "application/json", hints[path]["query"], answer)
        for (path, endpoint), answer in zip(ENDPOINTS.items(), answers, strict=True)
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "Hotvent feed", "version": version("hotvent")},
        "paths": paths | _other_paths(),
        "security": [{}, {"bearer": []}, {"basic": []}],
        "components": {
            "schemas": schemas,
            "securitySchemes": {
                name: {"type": "http", "scheme": name} for name in ("bearer", "basic")
            },
        },
    }


def _other_paths() -> Json:
    events = (
        "Events named `tick`, whose data is a Tick's `terms`, `topics` and `alerts`: the present "
        "one first, or else those after the `Last-Event-ID` header or `after`."
    )
    others: list[tuple[str, str, str, type[Query] | None]] = [
        ("/api/events", events, "text/event-stream", Resume),
        ("/api/report", "The briefing or an event report, as a file.", "*/*", ReportQuery),
        ("/alerts.atom", "The alerts as an Atom feed.", "application/atom+xml", Recent),
        ("/livez", "200 unless the process is stuck.", "text/plain", None),
        ("/readyz", "200 once the history is loaded and its source is there.", "text/plain", None),
    ]
    return {
        path: _get(path, summary, media, query, {"type": "string"})
        for path, summary, media, query in others
    }


def _get(
    path: str, summary: str | None, media: str, query: type[Query] | None, answer: Json
) -> Json:
    error = {"application/json": {"schema": {"$ref": REFERENCE.format(name="Error")}}}
    responses = {
        "200": {"description": summary, "content": {media: {"schema": answer}}},
        "4XX": {"description": Error.__doc__, "content": error},
    }
    name = "_".join(part.strip("{}") for part in path.replace(".", "/").split("/") if part)
    operation = {"operationId": name, "summary": summary, "responses": responses}
    return {"get": operation | {"parameters": _parameters(path, query) if query else []}}


def _parameters(path: str, query: type[Query]) -> list[Json]:
    schema = msgspec.json.schema(query)["$defs"][query.__name__]
    return [
        {
            "name": name,
            "in": "path" if f"{{{name}}}" in path else "query",
            "required": name in schema["required"],
            "schema": field,
        }
        for name, field in schema["properties"].items()
    ]
