import pytest
import trustme

from hotvent.config.loading import load_settings
from tests.alerts.mail_server import MailServer
from tests.alerts.receivers import Receiver, as_variable


@pytest.fixture
def receiver():
    """Starts a local service of the given kind."""
    started = []

    def start(kind):
        started.append(Receiver(kind))
        return started[-1]

    yield start
    for server in started:
        server.shutdown()
        server.server_close()


@pytest.fixture
def mail_server(tmp_path, monkeypatch):
    """Starts a local SMTP server, whose authority is named in `SSL_CERT_FILE`."""
    authority, started = trustme.CA(), []
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))

    def start(tls="starttls", name="127.0.0.1"):
        started.append(MailServer(tls, authority.issue_cert(name)))
        return started[-1]

    yield start
    for server in started:
        server.stop()


@pytest.fixture
def configure(services_env):
    def settings_with(*destinations):
        services_env["HOTVENT_ALERTS__DESTINATIONS"] = as_variable(*destinations)
        return load_settings(environ=services_env)

    return settings_with
