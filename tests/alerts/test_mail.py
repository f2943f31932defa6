import asyncio

import pytest
from structlog.testing import capture_logs

from hotvent.config.errors import HotventError
from hotvent.delivery.deliverer import sender_for
from tests.alerts.mail_server import PASSWORD
from tests.alerts.receivers import alert, settings_for

MAIL = {"name": "m", "kind": "email", "url": "smtps://127.0.0.1", "sender": "a@example.org"}


def post(destination, *alerts):
    settings = settings_for(destination)
    sender = sender_for(settings.alerts.destinations[0], settings)
    return asyncio.run(sender.post(sender.next_message(alerts or [alert()])))


@pytest.mark.parametrize("tls", ["starttls", "implicit"])
def test_alerts_arrive_over_tls_with_one_id_for_every_attempt(mail_server, tls):
    server = mail_server(tls)
    for number in (2, 2, 3):
        assert post(server.destination(), alert(1, label="货轮撞桥"), alert(number)) is None
    mail, again, other = server.mails
    assert mail["Subject"] == "【Hotvent 热点】货轮撞桥" and "headline 2." in mail.get_content()
    assert mail["Message-ID"] == again["Message-ID"] != other["Message-ID"]
    assert server.envelopes[0].rcpt_tos == ["a@example.org", "b@example.org"]
    assert server.envelopes[0].content.isascii() and server.logins[0] == "bot@example.org"


@pytest.mark.parametrize(
    "label",
    [
        "a\r\nBcc: c@example.org\r\n\r\n.\r\n",
        "a =?utf-8?q?b=0D=0ABcc:_c@example.org?=",
        "a\u2028Bcc: c@example.org " + "长" * 500,
    ],
    ids=["line breaks", "encoded word", "long"],
)
def test_a_headline_stays_text_in_the_subject(mail_server, label):
    server = mail_server()
    post(server.destination(), alert(label=label))
    (mail,) = server.mails
    assert "Bcc" not in mail and "Bcc:" in mail["Subject"] and not mail.defects
    assert len(mail["Subject"].splitlines()) == 1 and len(mail["Subject"]) <= 120
    assert mail.get_content_type() == "text/plain" and "白鹭大桥" in mail.get_content()


@pytest.mark.parametrize(
    ("tls", "name", "cause"),
    [
        ("none", "127.0.0.1", "no STARTTLS"),
        ("starttls", "other.example.org", "TLS failed"),
        ("implicit", "other.example.org", "TLS failed"),
    ],
)
def test_neither_password_nor_mail_goes_to_an_unverified_server(mail_server, tls, name, cause):
    server = mail_server(tls, name)
    failure = post(server.destination())
    assert cause in failure.cause and not (failure.final or server.logins or server.mails)


def test_only_a_refusal_of_the_mail_itself_is_final(mail_server):
    server = mail_server()
    failure = post(server.destination(secret="wrong", user="desk"))
    assert "check user and secret" in failure.cause and not failure.final
    assert set(server.logins) == {"desk"}
    for answer, is_final in {f"451 {PASSWORD}": False, "554 spam": True}.items():
        server.answers = {"DATA": answer}
        failure = post(server.destination())
        assert failure.final is is_final and PASSWORD not in failure.cause


def test_a_refused_recipient_is_logged_and_holds_up_no_other(mail_server):
    server = mail_server()
    server.answers["a@example.org"] = "550 unknown"
    with capture_logs() as logs:
        assert post(server.destination(secret="")) is None
    assert [entry["recipient"] for entry in logs] == ["a@example.org"]
    assert server.envelopes[0].rcpt_tos == ["b@example.org"]
    server.answers["b@example.org"] = "550 unknown"
    assert "check recipients" in post(server.destination()).cause


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"recipients": []}, "needs a sender and recipients"),
        ({"recipients": ["a@example.org\nBcc: b@example.org"]}, "expected an address"),
        ({"url": f"smtps://me:{PASSWORD}@127.0.0.1"}, "login apart"),
        ({"url": "https://127.0.0.1"}, "smtps://HOST"),
        ({"kind": "slack", "url": "https://127.0.0.1"}, "for the kind email"),
        ({"briefings": ["8am"]}, "times of day"),
    ],
)
def test_bad_settings_are_named(fields, cause):
    with pytest.raises(HotventError, match=cause) as error:
        settings_for(MAIL | {"recipients": ["b@example.org"]} | fields)
    assert PASSWORD not in str(error.value)
