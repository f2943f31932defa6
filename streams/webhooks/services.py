"""What each service wants in a request, and what it allows."""

import base64
import hmac
import html
from collections.abc import Callable, Sequence
from typing import NamedTuple
from zoneinfo import ZoneInfo

import msgspec

from hotvent.analysis.snapshots import Alert
from hotvent.config.alerts import Destination
from hotvent.streams.webhooks.text import digest, kind_of

# Plain text can mention people too, so these give way to their full-width twins.
_INERT = str.maketrans("<>@[]", "＜＞＠［］")


class Request(NamedTuple):
    """One attempt, signed for the time at which it is made."""

    body: bytes
    query: tuple[tuple[str, str], ...] = ()
    headers: tuple[tuple[str, str], ...] = ()


class Service(NamedTuple):
    compose: Callable[[Destination, Sequence[Alert], ZoneInfo, float], Request]
    max_bytes: int
    per_minute: int
    most_alerts: int = 20
    """In one request."""


def _feishu(to: Destination, alerts: Sequence[Alert], zone: ZoneInfo, now: float) -> Request:
    text = digest(alerts, to.language, zone).translate(_INERT)
    body: dict[str, object] = {"msg_type": "text", "content": {"text": text}}
    if to.secret:
        key = f"{int(now)}\n{to.secret.reveal()}"
        body |= {"timestamp": str(int(now)), "sign": _sign(key.encode(), b"")}
    return Request(msgspec.json.encode(body))


def _dingtalk(to: Destination, alerts: Sequence[Alert], zone: ZoneInfo, now: float) -> Request:
    request = _wecom(to, alerts, zone, now)  # the same body
    if not to.secret:
        return request
    secret, timestamp = to.secret.reveal(), round(now * 1000)
    signature = _sign(secret.encode(), f"{timestamp}\n{secret}".encode())
    return request._replace(query=(("timestamp", str(timestamp)), ("sign", signature)))


def _wecom(to: Destination, alerts: Sequence[Alert], zone: ZoneInfo, now: float) -> Request:
    text = digest(alerts, to.language, zone).translate(_INERT)
    return Request(msgspec.json.encode({"msgtype": "text", "text": {"content": text}}))


def _slack(to: Destination, alerts: Sequence[Alert], zone: ZoneInfo, now: float) -> Request:
    text = html.escape(digest(alerts, to.language, zone), quote=False).replace("@", "＠")
    body = {"text": text, "mrkdwn": False, "unfurl_links": False, "unfurl_media": False}
    return Request(msgspec.json.encode(body))


def _standard(to: Destination, alerts: Sequence[Alert], zone: ZoneInfo, now: float) -> Request:
    (alert,) = alerts
    event = {"type": f"alert.{kind_of(alert)}", "timestamp": alert.at, "data": alert}
    body = msgspec.json.encode(event)
    signature = _sign(to.signing_key, f"{alert.id}.{int(now)}.".encode() + body)
    headers = (
        ("webhook-id", alert.id),
        ("webhook-timestamp", str(int(now))),
        ("webhook-signature", f"v1,{signature}"),
    )
    return Request(body, headers=headers)


def _sign(key: bytes, message: bytes) -> str:
    return base64.b64encode(hmac.digest(key, message, "sha256")).decode()


SERVICES = {
    "feishu": Service(_feishu, max_bytes=20_000, per_minute=100),
    "dingtalk": Service(_dingtalk, max_bytes=20_000, per_minute=20),
    "wecom": Service(_wecom, max_bytes=2_048, per_minute=20),
    "slack": Service(_slack, max_bytes=20_000, per_minute=60),
    "standard": Service(_standard, max_bytes=20_000, per_minute=600, most_alerts=1),
}
