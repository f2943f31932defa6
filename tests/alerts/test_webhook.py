import asyncio
import json
import socket
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hotvent.analysis.snapshots import Sentence
from hotvent.delivery.messages import alerts_message
from hotvent.delivery.replies import failure_in
from hotvent.delivery.services import SERVICES
from hotvent.delivery.webhook import Webhook
from tests.alerts.receivers import KINDS, SECRETS, TOKEN, alert, settings_for

MENTIONS = '<at user_id="all">x</at> <!channel> <@U1> @all [a](http://example.org)\n【Hotvent'


def webhook(destination):
    settings = settings_for(destination)
    return Webhook(settings.alerts.destinations[0], settings)


def post(destination, *alerts):
    hook = webhook(destination)
    return asyncio.run(hook.post(hook.next_message(alerts)))


def offline(kind):
    secret = SECRETS.get(kind, "")
    return {"name": kind, "kind": kind, "url": "http://127.0.0.1/", "secret": secret}


def compose(kind, alerts, now=0):
    destination = settings_for(offline(kind)).alerts.destinations[0]
    return SERVICES[kind].compose(destination, alerts_message(alerts, "zh", ZoneInfo("UTC")), now)


@pytest.mark.parametrize("kind", KINDS)
def test_each_service_accepts_an_alert(receiver, kind):
    service = receiver(kind)
    assert post(service.destination(), alert()) is None
    assert service.times_sent(1) == 1


@pytest.mark.parametrize("kind", SECRETS)
def test_a_wrong_secret_is_noticed_and_named(receiver, kind):
    failure = post(receiver(kind).destination(secret="whsec_d3Jvbmc="), alert())
    assert "secret" in failure.cause
    assert not failure.final


def test_signatures_match_known_vectors():
    feishu = json.loads(compose("feishu", [alert()], 1599360473).body)
    assert feishu["sign"] == "l1N0gAcBjdwBvGm1xMjOF0XSyaLRpR7tuO5dHfhAYc8="
    dingtalk = dict(compose("dingtalk", [alert()], 1700000000).query)
    assert dingtalk["sign"] == "lOvVf9TQCVugV68mGbSZCg0gzOl1SVjxWi1MyVZCUuA="


@pytest.mark.parametrize("kind", KINDS[:4])
def test_no_field_can_mention_anyone_or_forge_a_line(receiver, kind):
    links = [
        Sentence(id="a", text=MENTIONS, source=MENTIONS, url="https://example.org/@a" + MENTIONS),
        Sentence(id="b", text="b", url="javascript:alert(1)"),
    ]
    service = receiver(kind)
    post(service.destination(), alert(label=MENTIONS, terms=[MENTIONS], links=links))
    (text,) = service.texts
    assert not set(text) & set("<>@")
    assert kind == "slack" or "[" not in text
    assert "\n【" not in text and "javascript" not in text
    assert "https://example.org/%40a" in text


@pytest.mark.parametrize("kind", KINDS)
def test_a_huge_alert_is_cut_to_size(receiver, kind):
    links = [Sentence(id="a", text="长" * 9000, url="https://example.org/" + "长" * 9000)]
    service = receiver(kind)
    assert post(service.destination(), alert(label="<长&" * 9000, links=links)) is None
    assert len(service.attempts[0][1]) <= SERVICES[kind].limits.max_bytes
    assert "…" in service.texts[0]


@given(
    st.sampled_from(KINDS),
    st.integers(1000, 3000),
    st.lists(st.tuples(st.text(), st.integers(1, 500)), min_size=1, max_size=4),
)
def test_any_message_fits_and_keeps_the_order(kind, limit, texts):
    alerts = [
        alert(number, label=text * times, terms=[text * times] * 5)
        for number, (text, times) in enumerate(texts)
    ]
    message = webhook(offline(kind) | {"max_bytes": limit}).next_message(alerts)
    assert [each.id for each in message] == [each.id for each in alerts[: max(len(message), 1)]]
    assert len(compose(kind, message).body) <= limit


@pytest.mark.parametrize(
    ("kind", "status", "body", "final", "pause"),
    [
        ("feishu", 200, b'{"code": 11232}', False, 5),
        ("feishu", 400, b'{"code": 9499}', True, 0),
        ("feishu", 400, b'{"code": 9499, "msg": "too many request"}', False, 5),
        ("feishu", 429, b'{"code": 9499}', False, 5),
        ("feishu", 400, b'{"code": 99991400, "msg": "request trigger frequency limit"}', False, 5),
        ("dingtalk", 200, b'{"errcode": 410100}', False, 600),
        ("dingtalk", 200, b'{"errcode": 430102}', True, 0),
        ("dingtalk", 200, b'{"errcode": -1}', False, 0),
        ("wecom", 200, b"<html>Please log in</html>", False, 0),
        ("wecom", 500, b'{"errcode": 0}', False, 0),
        ("slack", 400, b"invalid_payload", True, 0),
        ("standard", 400, b"bad signature", False, 0),
        ("standard", 410, b"", False, float("inf")),
    ],
)
def test_refusals_are_told_apart(kind, status, body, final, pause):
    failure = failure_in(kind, status, "", body)
    assert (failure.final, failure.pause) == (final, pause)


@pytest.mark.parametrize(
    ("header", "pause"), [("30", 30), ("Fri, 01 Jan 2100 00:00:00 GMT", 3600), ("soon", 0)]
)
def test_retry_after_is_read_in_both_forms(header, pause):
    assert failure_in("slack", 429, header, b"").pause == pause


def test_a_redirect_is_not_followed(receiver):
    service, elsewhere = receiver("slack"), receiver("slack")
    service.interfere = lambda body: (307, "", ("Location", elsewhere.destination()["url"]))
    assert "redirect" in post(service.destination(), alert()).cause
    assert not elsewhere.attempts


def test_failures_never_hold_the_address(receiver):
    service = receiver("slack")
    service.interfere = lambda body: (404, f"Cannot POST /hook?key={TOKEN}")
    url = service.destination()["url"]
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        closed = url.replace(str(service.server_port), str(deaf.getsockname()[1]))
        causes = [
            post(service.destination(url=address), alert()).cause
            for address in (url, closed, url.replace("http", "https"))
        ]
    assert [cause.split()[0] for cause in causes] == ["HTTP", "cannot", "TLS"]
    assert TOKEN not in str(causes)
