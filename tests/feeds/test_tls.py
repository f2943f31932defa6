"""An authority as `openssl req -new -x509` makes it, which Python refuses from 3.13 on."""

import asyncio
import ssl
import subprocess
import threading

import pytest

from hotvent.client import Client, FeedError
from hotvent.config.loading import load_settings
from hotvent.streams import http, tls
from hotvent.streams.feeds.articles import read_feeds
from hotvent.streams.kafka.clients import connection
from tests.feeds.conftest import Site
from tests.feeds.documents import item, rss

KEY = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"


@pytest.fixture
def site(tmp_path, monkeypatch):
    (tmp_path / "e").write_text("subjectAltName=IP:127.0.0.1")
    for command in (
        f"req -new -x509 {KEY} -keyout ca.key -out ca.pem -subj /CN=desk",
        f"req -new {KEY} -keyout site.key -out site.csr -subj /CN=site",
        "x509 -req -in site.csr -CA ca.pem -CAkey ca.key -CAcreateserial -extfile e -out site.pem",
    ):
        subprocess.run(["openssl", *command.split()], cwd=tmp_path, check=True, capture_output=True)
    default = ssl.create_default_context

    def as_on_3_13(**options):
        context = default(**options)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    monkeypatch.setattr(ssl, "create_default_context", as_on_3_13)
    monkeypatch.setattr(http, "_tls", tls.client_context)  # not cached
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "site.pem", tmp_path / "site.key")
    with Site() as site:
        site.socket = context.wrap_socket(site.socket, server_side=True)
        threading.Thread(target=site.serve_forever, args=(0.02,), daemon=True).start()
        yield site
        site.shutdown()


def test_feeds_and_the_client_accept_it_once_it_is_trusted(site, tmp_path, monkeypatch):
    site.pages["/a"] = rss(item("一"))
    address = site.url("").replace("http:", "https:")
    (refusal,) = asyncio.run(read_feeds({f"{address}/a": ""}, load_settings()))
    assert "CERTIFICATE_VERIFY_FAILED" in str(refusal)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    (found,) = asyncio.run(read_feeds({f"{address}/a": ""}, load_settings()))
    assert len(found.articles) == 1
    with pytest.raises(FeedError) as raised:
        Client(address).status()
    assert raised.value.status == 404


def test_kafka_accepts_it_but_not_for_another_host(site, tmp_path):
    settings = load_settings(overrides={"kafka.ssl_ca_location": str(tmp_path / "ca.pem")})
    context = connection(settings)["ssl_context"]

    async def greet(host):
        _, writer = await asyncio.open_connection(
            *site.server_address, ssl=context, server_hostname=host
        )
        writer.close()

    asyncio.run(greet("127.0.0.1"))
    with pytest.raises(ssl.SSLCertVerificationError, match="mismatch"):
        asyncio.run(greet("other.example"))
