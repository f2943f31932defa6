import json
from contextlib import suppress
from urllib.parse import quote

import feedparser
import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from hotvent import sample
from hotvent.analysis.channels import with_channel
from hotvent.api.replaying import replay
from hotvent.client import Client, FeedError
from hotvent.config.channels import Channel
from hotvent.config.loading import load_settings
from hotvent.embedded import engine
from hotvent.embedded.files import Files
from hotvent.web.server import serving
from tests.web.browsing import PHONE, terms
from tests.web.made import at, request, tick, without_articles
from tests.web.test_run import QUICK, Crash, all_ticks, articles_reach, site, write_feed  # noqa: F401

CHANNELS = [{"name": name, "words": ["x"]} for name in ("财经", "empty")]


def publish(server, channel, *ticks):
    for one in ticks:
        server.add(with_channel(one, channel))
    server.commit()
    server.run_pending()


@pytest.fixture
def server(serve):
    server = serve(channels=CHANNELS)
    publish(server, "all", tick(at(1), "大桥", alerts=["大桥"]))
    publish(server, "财经", tick(at(1), "降息", alerts=["降息"]))
    return server


def test_each_channel_has_its_own_answers_and_events(server):
    whole, finance = Client(server.url), Client(server.url, channel="财经")
    assert (whole.status().channel, whole.status().channels) == ("all", ["all", "财经", "empty"])
    assert "channel" not in json.load(request(server.url, "/api/topics"))
    assert [term.term for term in whole.terms().terms] == ["大桥"]
    assert finance.topics() == with_channel(tick(at(1), "降息"), "财经").topics
    assert [(alert.label, alert.channel) for alert in finance.alerts()] == [
        (tick(at(1), "降息", alerts=["降息"]).alerts[0].label, "财经")
    ]
    assert "· 财经" in finance.report().decode()
    ticks = finance.ticks(after=at(1))
    publish(server, "all", tick(at(2), "地铁"))
    publish(server, "财经", tick(at(3), "加息"))
    assert next(ticks) == with_channel(tick(at(3), "加息"), "财经")
    with pytest.raises(FeedError, match="choose from all, 财经, empty") as refusal:
        whole.channel("../history").terms()
    assert refusal.value.status == 404
    feed = feedparser.parse(request(server.url, f"/alerts.atom?channel={quote('财经')}").read())
    assert feed.feed.title == "Hotvent · 财经"
    assert f"?channel={quote('财经')}&at=" in feed.entries[0].link


def test_the_dashboard_keeps_its_channel_in_the_address(server, visit):
    page = visit(server, **PHONE)
    expect(terms(page)).to_have_text(["大桥"])
    page.locator("#channels").get_by_text("财经").click()
    expect(terms(page)).to_have_text(["降息"])
    publish(server, "财经", tick(at(2), "加息"))
    expect(terms(page)).to_have_text(["加息"])
    page.locator("#masthead nav a").last.click()
    assert page.url.endswith(f"#/alerts?channel={quote('财经')}")
    expect(page.locator("main")).to_contain_text("降息")
    expect(page.locator("#atom")).to_have_attribute("href", f"alerts.atom?channel={quote('财经')}")
    page.locator("#channels").get_by_text("empty").click()
    expect(page.locator("main")).to_contain_text("还没有文章进入这个频道")
    page.goto(f"{server.url}#/?channel=gone")
    expect(page.locator("main")).to_contain_text("没有名为“gone”的频道")
    page.locator("#channels").get_by_text("全部").click()
    expect(terms(page)).to_have_text(["大桥"])


def test_run_gives_what_replay_does_through_crashes_and_to_a_channel_added_later(
    tmp_path, monkeypatch
):
    lines, path = sample.PATH.read_bytes().splitlines(keepends=True)[-600:], tmp_path / "news.jsonl"
    settings = load_settings(overrides={"every": "12h", "web.port": 0})
    first, second = Channel("a", words=("大桥", "路况")), Channel("b", sources=("澜川日报",))
    submitted = []

    def submit(alerts):
        submitted.append(alerts)
        monkeypatch.setattr(engine, "_COMMIT_SECONDS", -1 if len(submitted) % 7 == 3 else 1e9)
        if len(submitted) % 7 == 0:
            raise Crash

    def run(settings):
        while True:
            with suppress(Crash), serving(settings, tmp_path / "run") as server:
                Files([path], settings, engine.Engine(settings, server, submit)).play()
                server.run_pending()
                return {n: all_ticks(Client(server.url, channel=n)) for n in settings.channel_names}

    path.write_bytes(b"".join(line for line in lines if b'"2026-06-16T' not in line))
    run(replace(settings, channels=(first,)))
    path.write_bytes(b"".join(lines))
    settings = replace(settings, channels=(first, second))
    for name, ticks in run(settings).items():
        assert ticks == without_articles(list(replay(path, settings, channel=name)))


def test_a_channel_added_later_takes_what_the_feeds_still_list(hotvent, tmp_path, site):  # noqa: F811
    write_feed(tmp_path / "a.json", range(3))
    process = hotvent("run", f"{site}/a.json", *QUICK).ready()
    assert articles_reach(process, 3) == 3
    process.stop()
    channels = 'channels=[{name = "bridge", words = ["救援", "交通"]}]'
    again = hotvent("run", f"{site}/a.json", *QUICK, "--set", channels).ready()
    assert again.client.terms().articles == 3
    again.client = again.client.channel("bridge")
    assert articles_reach(again, 2) == 2
