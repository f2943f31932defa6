"""Who may read the feed, and what a browser may do with its pages."""

import base64
import hmac
import ipaddress
from contextlib import suppress

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from hotvent.config.errors import HotventError
from hotvent.config.web import WebSettings
from hotvent.web.endpoints import RequestError

PROBES = ("/livez", "/readyz")

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def check_exposure(settings: WebSettings) -> None:
    """Refuse to listen beyond this machine unless the operator has said who may read."""
    if not (is_loopback(settings.host) or settings.token or settings.forwarded or settings.public):
        raise HotventError(
            f"other machines can reach {settings.host or 'every address'}; set HOTVENT_WEB__TOKEN "
            "to a long random secret, or --set web.public=true to let anyone read the feed"
        )


def is_loopback(host: str) -> bool:
    """Tell whether a host is this machine, whatever DNS says.

    >>> [is_loopback(host) for host in ("localhost", "::1", "127.0.0.1.example.com", "0.0.0.0")]
    [True, True, False, False]
    """
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host.lower() == "localhost"


def guard(settings: WebSettings) -> Middleware:
    """Ask for the token if there is one. Otherwise, unless public, answer only to local names."""

    @web.middleware
    async def admit(request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.path in PROBES:
            pass
        elif settings.token:
            if not hmac.compare_digest(_presented_token(request), settings.token.reveal().encode()):
                raise RequestError(
                    401, "send web.token as a bearer token, or as any user's password"
                )
        elif not settings.public and not is_loopback(_host(request)):
            # A web page can point a name of its own at 127.0.0.1 and then read from it.
            raise RequestError(403, "only localhost is served; for other names set web.token")
        return await handler(request)

    return admit


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
    if response.status == 401:
        response.headers["WWW-Authenticate"] = 'Basic realm="Hotvent", charset="UTF-8"'


def _host(request: web.Request) -> str:
    with suppress(ValueError):
        return request.url.host or ""
    return ""


def _presented_token(request: web.Request) -> bytes:
    scheme, _, value = request.headers.get("Authorization", "").partition(" ")
    with suppress(ValueError):
        if scheme.lower() == "bearer":
            return value.strip().encode()
        if scheme.lower() == "basic":
            return base64.b64decode(value).partition(b":")[2]
    return b""
