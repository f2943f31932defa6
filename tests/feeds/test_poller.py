import asyncio
import gzip
import time

import pytest
from click.testing import CliRunner
from structlog.testing import capture_logs

from hotvent.cli.main import hotvent
from hotvent.config.errors import HotventError
from hotvent.config.feeds import FeedSettings
from hotvent.config.loading import load_settings
from hotvent.streams.feeds.poller import Poller, pause_after
from hotvent.streams.feeds.store import FeedStore
from tests.feeds.documents import item, rss


@pytest.fixture
def poll(tmp_path):
    """Poll once, as a newly started process would. Return the titles and each feed's error."""

    def poll(*addresses, deliver=None, **limits):
        titles = []

        async def collect(articles):
            titles.extend(article.title for article in articles)

        settings = load_settings(overrides={f"feeds.{name}": v for name, v in limits.items()})
        poller = Poller(dict.fromkeys(addresses, ""), settings, tmp_path / "feeds.sqlite")
        asyncio.run(poller.run(deliver or collect, once=True))
        return sorted(titles), [status.error for status in poller.status.values()]

    return poll


def test_no_article_twice_across_restarts_or_feeds_but_an_edit_comes_again(site, poll):
    site.pages["/a"] = site.pages["/b"] = rss(item("一"), item("二"), item("旧", "2020-01-01"))
    assert poll(site.url("/a"), site.url("/b")) == (["一", "二"], ["", ""])
    assert poll(site.url("/a")) == ([], [""])
    site.pages["/a"] = rss(item("一"), item("二", text="更正"), item("三"))
    assert poll(site.url("/a"))[0] == ["三", "二"]


def test_articles_that_the_sink_refused_come_again(site, poll):
    async def refuse(_):
        raise OSError("disk full")

    site.pages["/a"] = 200, {"ETag": '"1"'}, rss(item("一"))
    with pytest.raises(OSError, match="disk full"):
        poll(site.url("/a"), deliver=refuse)
    assert poll(site.url("/a"))[0] == ["一"]


def test_both_validators_go_back_and_only_a_permanent_move_is_kept(site, poll):
    modified = "Mon, 02 Mar 2026 02:00:00 GMT"
    site.pages["/new"] = 200, {"ETag": '"1"', "Last-Modified": modified}, rss(item("一"))
    for status, paths in ((301, ["/new"]), (302, ["/302", "/new"])):
        site.pages[f"/{status}"] = status, {"Location": "/new"}, ""
        poll(site.url(f"/{status}"))
        site.requests.clear()
        assert poll(site.url(f"/{status}")) == ([], [""])
        headers = site.requests[-1][1]
        assert [path for path, _ in site.requests] == paths
        assert (headers["If-None-Match"], headers["If-Modified-Since"]) == ('"1"', modified)


def test_broken_feeds_stop_no_other_and_leak_no_credential(site, poll):
    broken = {
        "HTTP 500": (500, {}, ""),
        "gone for good": (410, {}, ""),
        "not RSS": "<html>Please log in</html>",
        "feeds.max_bytes": (200, {"Content-Encoding": "gzip"}, gzip.compress(b" " * 10**7)),
        "TooManyRedirects": (302, {"Location": "/4?token=s3cret"}, ""),
    }
    site.pages = {f"/{n}": page for n, page in enumerate([*broken.values(), rss(item("一"))])}
    addresses = [
        site.url(f"{path}?token=s3cret").replace("//", "//me:s3cret@") for path in site.pages
    ]
    with capture_logs() as logs:
        titles, errors = poll(*addresses, "http://[s3cret", max_bytes=10**5)
    assert titles == ["一"]
    for expected, error in zip([*broken, "", "request failed"], errors, strict=True):
        assert expected in error
    assert len(logs) == len(errors)
    assert "s3cret" not in str(logs)


def test_a_feed_that_hangs_is_given_up(site, poll):
    site.pages["/a"] = None
    assert poll(site.url("/a"), timeout="1s") == ([], ["no whole answer in 1s (feeds.timeout)"])


def test_polling_goes_on_except_where_the_server_says_otherwise(site, tmp_path):
    site.pages = {
        "/good": rss(item("一")),
        "/gone": (410, {}, ""),
        "/busy": (429, {"Retry-After": "3600"}, ""),
        "/hung": None,
    }
    settings = load_settings(overrides={"feeds.interval": "1s", "feeds.longest_backoff": "1s"})

    async def follow():
        queue = asyncio.Queue()
        poller = Poller(
            {site.url(path): "" for path in site.pages}, settings, tmp_path / "feeds.sqlite"
        )
        async with asyncio.timeout(60):
            task = asyncio.create_task(poller.run(queue.put))
            for name in "一二三":
                site.pages["/good"] = rss(item(name))
                assert [article.title for article in await queue.get()] == [name]
            task.cancel()

    asyncio.run(follow())
    paths = [path for path, _ in site.requests]
    assert (paths.count("/gone"), paths.count("/busy")) == (1, 1)


def test_a_server_cannot_pause_a_feed_for_ever():
    assert pause_after(1, float("inf"), FeedSettings()) == 86_400


def test_two_processes_cannot_share_a_ledger(tmp_path):
    first = FeedStore(tmp_path / "feeds.sqlite", 1)
    with pytest.raises(HotventError, match="state_dir"):
        FeedStore(tmp_path / "feeds.sqlite", 1)
    first.close()


def test_check_previews_a_feed_and_keeps_nothing(site, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    site.pages["/a"] = rss(item("大桥", int(time.time())), item("旧闻", "2020-01-01"))
    result = CliRunner().invoke(hotvent, ["check", site.url("/a"), site.url("/b")])
    assert result.exit_code == 3
    assert "大桥" in result.stdout
    assert "1 of them are over 12d old" in result.stdout
    assert f"{site.url('/b')}: the server answered HTTP 404" in result.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_long_response_header_does_no_harm(site, poll):
    site.pages["/a"] = 200, {"Content-Security-Policy": "x" * 60_000}, rss(item("一"))
    assert poll(site.url("/a")) == (["一"], [""])
