"""A real SMTP server on loopback."""

import socket
import ssl
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

PASSWORD = "a-mail-password"


class MailServer:
    """`tls` is `starttls`, `implicit` or `none`. `answers` has those to DATA or an address."""

    def __init__(self, tls, certificate):
        self.mails, self.envelopes, self.logins, self.answers = [], [], [], {}
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        certificate.configure_cert(context)
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        self._url = f"smtp{'s' * (tls == 'implicit')}://127.0.0.1:{port}"
        self._controller = Controller(
            self,
            "127.0.0.1",
            port,
            server_hostname="mail.example.org",
            ready_timeout=30,
            ssl_context=context if tls == "implicit" else None,
            tls_context=context if tls == "starttls" else None,
            authenticator=self._check,
            auth_require_tls=False,
        )
        self._controller.start()
        self.stop = self._controller.stop

    def destination(self, **fields):
        usual = {"name": "mail", "kind": "email", "url": self._url, "secret": PASSWORD}
        addresses = {"sender": "bot@example.org", "recipients": ["a@example.org", "b@example.org"]}
        return usual | addresses | {"per_minute": 6000} | fields

    def _check(self, server, session, envelope, mechanism, login):
        self.logins.append(login.login.decode())
        return AuthResult(success=login.password.decode() == PASSWORD, handled=False)

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address not in self.answers:
            envelope.rcpt_tos.append(address)
        return self.answers.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        assert server.transport.get_extra_info("ssl_object")
        if "DATA" not in self.answers:
            self.envelopes.append(envelope)
            self.mails.append(message_from_bytes(envelope.content, policy=policy.default))
        return self.answers.get("DATA", "250 OK")

    async def handle_QUIT(self, server, session, envelope):
        server.transport.close()  # as some servers do, without an answer
        return "221 Bye"
