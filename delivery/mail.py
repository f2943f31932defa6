"""E-mail, through an SMTP server. Nothing is sent before TLS has verified that server."""

import asyncio
import os
import smtplib
import socket
import ssl
from contextlib import closing, suppress
from datetime import datetime
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import format_datetime
from urllib.parse import urlsplit

import structlog
from xxhash import xxh3_128_hexdigest

from hotvent.analysis.text.shortening import shortened
from hotvent.config.alerts import Destination
from hotvent.config.settings import Settings
from hotvent.config.values import MINUTE
from hotvent.delivery.messages import Notification
from hotvent.delivery.replies import TLS_FAILED, UNKNOWN_HOST, SendFailure
from hotvent.delivery.sender import TIMEOUT, Sender
from hotvent.delivery.services import Limits
from hotvent.streams.tls import client_context

_LIMITS = Limits(max_bytes=1_000_000, per_minute=2)
_LONGEST_SUBJECT = 120
_SUBMISSION_PORT = 587


class Mailer(Sender):
    def __init__(self, destination: Destination, settings: Settings) -> None:
        super().__init__(destination, settings, _LIMITS)
        self._domain = destination.sender.rpartition("@")[2]

    async def send(self, message: Notification) -> SendFailure | None:
        # A server's own words may echo the login, so only its codes are passed on.
        try:
            return await asyncio.to_thread(self._submit, self._compose(message))
        except smtplib.SMTPAuthenticationError as error:  # repeated failures lock an account
            return SendFailure(
                f"SMTP {error.smtp_code}: not allowed; check user and secret", 5 * MINUTE
            )
        except smtplib.SMTPRecipientsRefused:
            return SendFailure("every recipient was refused; check recipients and secret", MINUTE)
        except smtplib.SMTPDataError as error:
            return SendFailure(
                f"SMTP {error.smtp_code}: the mail was refused", 0, error.smtp_code >= 500
            )
        except smtplib.SMTPSenderRefused as error:
            if error.smtp_code == 552:
                return SendFailure("SMTP 552: the mail is too large; lower max_bytes", final=True)
            return SendFailure(f"SMTP {error.smtp_code}: refused; check sender and secret", MINUTE)
        except smtplib.SMTPResponseException as error:
            return SendFailure(f"SMTP {error.smtp_code}: the server did not accept the mail")
        except (smtplib.SMTPServerDisconnected, TimeoutError):
            return SendFailure(
                f"the server hung up, or gave no answer in {TIMEOUT} s; port 465 needs smtps://"
            )
        except smtplib.SMTPException:
            return SendFailure(
                "the server offers no login by password; check url, or leave secret out"
            )
        except ssl.SSLError:
            return TLS_FAILED
        except (socket.gaierror, UnicodeError):
            return UNKNOWN_HOST
        except OSError as error:
            return SendFailure(f"cannot connect: {os.strerror(error.errno or 0)}")

    def _size(self, message: Notification) -> int:
        return len(self._compose(message))

    def _compose(self, message: Notification) -> bytes:
        to, mail = self._destination, EmailMessage(SMTP.clone(cte_type="7bit"))
        # In a header, "=?" starts an encoded word, which could stand for any text at all.
        subject = message.text.partition("\n")[0].replace("=?", "＝?")
        mail["Subject"] = shortened(subject, _LONGEST_SUBJECT)
        mail["From"], mail["To"] = f"Hotvent <{to.sender}>", ", ".join(to.recipients)
        mail["Date"] = format_datetime(datetime.now(self.zone))
        unique = xxh3_128_hexdigest(f"{to.name} {message.id}".encode())
        mail["Message-ID"], mail["Auto-Submitted"] = f"<{unique}@{self._domain}>", "auto-generated"
        mail.set_content(message.text)
        if message.html:
            mail.add_alternative(message.html, subtype="html")
        return mail.as_bytes()

    def _submit(self, mail: bytes) -> SendFailure | None:
        to, tls = self._destination, client_context()
        with closing(self._connect(tls)) as server:
            if not isinstance(server, smtplib.SMTP_SSL):
                server.ehlo_or_helo_if_needed()
                if not server.has_extn("starttls"):
                    return SendFailure(
                        "the server offers no STARTTLS, and no mail goes without TLS"
                    )
                server.starttls(context=tls)
            if to.secret:
                server.login(to.user or to.sender, to.secret.reveal())
            refused = server.sendmail(to.sender, to.recipients, mail)
            with suppress(OSError):  # the mail has been accepted
                server.quit()
        for recipient, (code, _) in refused.items():
            log = structlog.get_logger().bind(destination=to.name)
            log.error("recipient refused", recipient=recipient, cause=f"SMTP {code}")
        return None

    def _connect(self, tls: ssl.SSLContext) -> smtplib.SMTP:
        url = urlsplit(self._destination.url.reveal())
        host, name = url.hostname or "", self._domain
        if url.scheme == "smtps":
            return smtplib.SMTP_SSL(host, url.port or 0, name, timeout=TIMEOUT, context=tls)
        return smtplib.SMTP(host, url.port or _SUBMISSION_PORT, name, TIMEOUT)
