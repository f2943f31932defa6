"""The token, the pages and the live stream behind a proxy that ends TLS."""

import ssl
from types import SimpleNamespace

import aiohttp
import pytest
import trustme
from aiohttp import web
from playwright.sync_api import expect

from hotvent.client import Client, FeedError
from tests.web.browsing import terms
from tests.web.made import at, publish, tick


async def start_proxy(upstream, tls):
    async def forward(request):
        headers = {**request.headers, "X-Forwarded-Proto": "https"}
        async with (
            aiohttp.ClientSession(auto_decompress=False) as session,
            session.get(upstream + request.raw_path[1:], headers=headers) as answer,
        ):
            response = web.StreamResponse(status=answer.status, headers=answer.headers)
            await response.prepare(request)
            async for chunk in answer.content.iter_any():
                await response.write(chunk)
            return response

    runner = web.ServerRunner(web.Server(forward, handler_cancellation=True), shutdown_timeout=0.1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, ssl_context=tls).start()
    return runner


@pytest.fixture
def proxy(serve, tmp_path, monkeypatch):
    server, authority = serve(web__token="secret"), trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    runner = server.background.call(start_proxy(server.url, tls))
    yield SimpleNamespace(url=f"https://127.0.0.1:{runner.addresses[0][1]}/", server=server)
    server.background.call(runner.cleanup())


def test_a_reader_with_the_token_follows_the_feed_and_nobody_else_does(proxy, visit):
    publish(proxy.server, tick(at(1), "大桥", alerts=["大桥"]))
    credentials = {"username": "desk", "password": "secret"}
    page = visit(proxy, ignore_https_errors=True, http_credentials=credentials)
    expect(terms(page)).to_have_text(["大桥"])
    ticks = Client(proxy.url, "secret").ticks()
    assert next(ticks).at == at(1)
    publish(proxy.server, tick(at(2), "地铁"))
    expect(terms(page)).to_have_text(["地铁"])
    assert next(ticks).at == at(2)
    ticks.close()
    atom = page.evaluate("fetch('alerts.atom').then((answer) => answer.text())")
    assert f'href="{proxy.url}#/topic/' in atom
    with pytest.raises(FeedError, match=r"web\.token"):
        Client(proxy.url).terms()
