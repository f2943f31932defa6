"""Reads a service's answer. Nothing of it is quoted, since it may echo the secret address."""

import math
import re
from typing import NamedTuple

import msgspec

from hotvent.config.values import HOUR, MINUTE
from hotvent.streams.http import seconds_to_wait


class SendFailure(NamedTuple):
    """Why a message was not accepted, in words that are safe to log."""

    cause: str
    pause: float = 0
    """The least time to leave the service alone, in seconds."""
    final: bool = False
    """Whether the message itself is at fault, so that sending it again cannot help."""


class _Body(msgspec.Struct):
    code: int | None = None  # Feishu
    errcode: int | None = None  # DingTalk and WeCom


TLS_FAILED = SendFailure("TLS failed; check url, or name your own authority in SSL_CERT_FILE")
UNKNOWN_HOST = SendFailure("the host's name was not found; check url")
_TOO_LARGE = SendFailure("the message is malformed or too large; lower max_bytes", final=True)
_REFUSED = SendFailure("the content or a link was refused", final=True)
_THROTTLED = SendFailure("too many messages; lower per_minute", pause=MINUTE)
_BLOCKED = _THROTTLED._replace(pause=10 * MINUTE)
_BAD_ADDRESS = SendFailure("the address is not accepted; check url")
_SAYS_THROTTLED = re.compile(rb"too many request|frequency limit", re.I)

_CODES = {
    "feishu": {
        9499: _TOO_LARGE,
        11232: _THROTTLED._replace(pause=5),
        19021: SendFailure("the signature is wrong; check secret and this machine's clock"),
        19022: SendFailure("this machine's IP address is not on the bot's list"),
        19024: SendFailure("the bot wants a keyword; make it Hotvent"),
    },
    "dingtalk": {
        130101: _BLOCKED,
        310000: SendFailure(
            "check secret, this machine's clock, and the bot's keyword and IP list"
        ),
        410100: _BLOCKED,
        460101: _TOO_LARGE,
        **dict.fromkeys(range(430101, 430105), _REFUSED),
    },
    "wecom": {40058: _TOO_LARGE, 45009: _THROTTLED, 93000: _BAD_ADDRESS},
}
_STATUSES = {
    **dict.fromkeys(
        (301, 302, 303, 307, 308), SendFailure("redirects are not followed; check url")
    ),
    **dict.fromkeys((401, 403), SendFailure("not allowed; check url and secret")),
    404: _BAD_ADDRESS,
    410: SendFailure("the webhook is gone; mend url, then restart", pause=math.inf),
    413: _TOO_LARGE,
    422: _REFUSED,
    429: _THROTTLED._replace(pause=0),
}
_OTHER = SendFailure("the service did not accept the message")


def failure_in(kind: str, status: int, retry_after: str, body: bytes) -> SendFailure | None:
    """Return None if the answer means that the message was accepted.

    >>> failure_in("wecom", 200, "", b'{"errcode": 93000}').cause
    'code 93000: the address is not accepted; check url'
    """
    code = _code_in(body) if kind in _CODES else 0
    if code and (status == 429 or _SAYS_THROTTLED.search(body)):
        # Feishu's 9499 also stands for a bad body, which is final.
        origin, failure = f"code {code}", _CODES[kind].get(code, _OTHER)
        failure = failure if failure.pause else _THROTTLED._replace(pause=5)
    elif code:
        origin, failure = f"code {code}", _CODES[kind].get(code, _OTHER)
    elif kind == "slack" and body.strip() == b"invalid_payload":
        origin, failure = f"HTTP {status}", _REFUSED
    elif not 200 <= status < 300:
        origin, failure = f"HTTP {status}", _STATUSES.get(status, _OTHER)
    elif code is None:
        origin, failure = (
            f"HTTP {status}",
            SendFailure(f"not an answer of {kind}; check url and kind"),
        )
    else:
        return None
    pause = max(failure.pause, min(seconds_to_wait(retry_after), HOUR))
    return SendFailure(f"{origin}: {failure.cause}", pause, failure.final)


def _code_in(body: bytes) -> int | None:
    try:
        answer = msgspec.json.decode(body, type=_Body, strict=False)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None
    return answer.errcode if answer.code is None else answer.code
