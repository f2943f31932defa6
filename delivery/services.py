"""What each service wants in a request, and what it allows."""

import base64
import hmac
import html
from collections.abc import Callable
from typing import NamedTuple

import msgspec

from hotvent.config.alerts import Destination
from hotvent.delivery.messages import Notification

# Plain text can mention people too, so these give way to their full-width twins.
_INERT = str.maketrans("<>@[]", "＜＞＠［］")


class Request(NamedTuple):
    """One attempt, signed for the time at which it is made."""

    body: bytes
    query: tuple[tuple[str, str], ...] = ()
    headers: tuple[tuple[str, str], ...] = ()


class Limits(NamedTuple):
    max_bytes: int
    per_minute: int
    most_alerts: int = 20
    """In one message."""


class Service(NamedTuple):
    compose: Callable[[Destination, Notification, float], Request]
    limits: Limits


def _feishu(to: Destination, message: Notification, now: float) -> Request:
    text = message.text.translate(_INERT)
    body: dict[str, object] = {"msg_type": "text", "content": {"text": text}}
    if to.secret:
        key = f"{int(now)}\n{to.secret.reveal()}"
        body |= {"timestamp": str(int(now)), "sign": _sign(key.encode(), b"")}
    return Request(msgspec.json.encode(body))


def _dingtalk(to: Destination, message: Notification, now: float) -> Request:
    request = _wecom(to, message, now)  # the same body
    if not to.secret:
        return request
    secret, timestamp = to.secret.reveal(), round(now * 1000)
    signature = _sign(secret.encode(), f"{timestamp}\n{secret}".encode())
    return request._replace(query=(("timestamp", str(timestamp)), ("sign", signature)))


def _wecom(to: Destination, message: Notification, now: float) -> Request:
    text = message.text.translate(_INERT)
    return Request(msgspec.json.encode({"msgtype": "text", "text": {"content": text}}))


def _slack(to: Destination, message: Notification, now: float) -> Request:
    text = html.escape(message.text, quote=False).replace("@", "＠")
    body = {"text": text, "mrkdwn": False, "unfurl_links": False, "unfurl_media": False}
    return Request(msgspec.json.encode(body))


def _standard(to: Destination, message: Notification, now: float) -> Request:
    event = {"type": message.type, "timestamp": message.at, "data": message.data}
    body = msgspec.json.encode(event)
    signature = _sign(to.signing_key, f"{message.id}.{int(now)}.".encode() + body)
    headers = (
        ("webhook-id", message.id),
        ("webhook-timestamp", str(int(now))),
        ("webhook-signature", f"v1,{signature}"),
    )
    return Request(body, headers=headers)


def _sign(key: bytes, message: bytes) -> str:
    return base64.b64encode(hmac.digest(key, message, "sha256")).decode()


SERVICES = {
    "feishu": Service(_feishu, Limits(max_bytes=20_000, per_minute=100)),
    "dingtalk": Service(_dingtalk, Limits(max_bytes=20_000, per_minute=20)),
    "wecom": Service(_wecom, Limits(max_bytes=2_048, per_minute=20)),
    "slack": Service(_slack, Limits(max_bytes=20_000, per_minute=60)),
    "standard": Service(_standard, Limits(max_bytes=20_000, per_minute=600, most_alerts=1)),
}
