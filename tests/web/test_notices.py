"""The badge and the notices say what is so, and nothing wipes what is being read."""

import threading
from urllib.parse import urlsplit

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from hotvent.web.status import Failure
from tests.web.browsing import terms
from tests.web.made import at, minutes_ago, publish, tick

FAILURE = Failure(name="港湾日报", kind="http", cause="HTTP 500", since=at(1), next_try=at(2))


@pytest.fixture
def live(server):
    server.runtime.mode = "live"
    publish(
        server, tick(minutes_ago(9), "江豚", alerts=["江豚"]), tick(minutes_ago(8), "大桥", "地铁")
    )
    return server


def look_again(page):
    """It would by itself within five seconds."""
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def test_it_says_when_the_data_is_young_stale_or_out_of_reach(serve, visit):
    server = serve()
    server.runtime.mode, server.runtime.failures = "live", [FAILURE]
    publish(server, tick(minutes_ago(180), "大桥", history_hours=5))
    page = visit(server, locale="en-US")
    expect(page.locator(".notice")).to_contain_text(
        ["is stale", "alerts are held back", "HTTP 500"]
    )
    server.runtime.failures = []
    publish(server, tick(minutes_ago(2), "大桥"))
    expect(page.locator("#state")).to_have_text("Live")
    expect(page.locator(".notice")).to_have_count(0)
    server.stop()
    expect(page.locator(".notice")).to_contain_text("cannot be reached")
    publish(serve(web__port=urlsplit(server.url).port), tick(minutes_ago(1), "地铁"))
    expect(terms(page)).to_have_text(["地铁"])


def test_failing_feeds_are_named_in_the_pages_language(live, visit):
    live.runtime.failures, live.runtime.no_input = [replace(FAILURE, kind="timeout")], True
    page = visit(live)
    expect(page.locator("#state")).to_have_text("无来源")
    expect(page.locator(".notice p")).to_have_text(
        "港湾日报 · 响应超时 · 3月2日 01:00 起 · 3月2日 02:00 重试"
    )


def test_a_server_whose_ticks_hang_is_not_live(live, visit):
    live.runtime.heartbeat -= 120
    page = visit(live, locale="en-US")
    expect(page.locator("#state")).to_have_text("Stale")
    expect(page.locator(".notice")).to_contain_text("has processed nothing since")


def test_a_server_that_keeps_its_connections_but_does_not_answer_is_not_live(live, visit):
    page = visit(live, locale="en-US")
    expect(terms(page)).to_have_count(2)
    expect(page.locator("#state")).to_have_text("Live")
    page.evaluate(
        "const wait = AbortSignal.timeout; AbortSignal.timeout = (ms) => wait(ms / 10); 0"
    )
    thawed = threading.Event()
    live.background.loop.call_soon_threadsafe(thawed.wait)
    try:
        look_again(page)
        expect(page.locator("#state")).to_have_text("Offline")
        expect(terms(page)).to_have_text(["大桥", "地铁"])
    finally:
        thawed.set()
    look_again(page)
    expect(page.locator("#state")).to_have_text("Live")


def test_a_refused_token_is_not_called_an_outage(serve, visit):
    server = serve(web__token="old")
    publish(server, tick(at(1), "大桥"))
    page = visit(server, locale="en-US", http_credentials={"username": "", "password": "old"})
    expect(terms(page)).to_have_text(["大桥"])
    server.stop()
    serve(web__token="new", web__port=urlsplit(server.url).port)
    look_again(page)
    expect(page.locator(".notice")).to_contain_text("refused the token")
    expect(page.locator("#state")).to_have_text("Signed out")
    expect(terms(page)).to_have_text(["大桥"])


def test_an_alerts_time_is_not_live_and_does_not_follow_to_the_hot_list(live, visit):
    page = visit(live, "/alerts", locale="en-US")
    page.get_by_role("link", name="江豚的标题").click()
    expect(page.locator("#state")).to_have_text("Looking back")
    page.get_by_role("link", name="Hot list").click()
    expect(terms(page)).to_have_text(["大桥", "地铁"])
    expect(page.locator("#state")).to_have_text("Live")


def test_a_failed_request_leaves_the_page_until_it_can_be_made_again(live, visit):
    page = visit(live, locale="en-US")
    expect(terms(page)).to_have_text(["大桥", "地铁"])
    page.route("**/api/topics?*", lambda route: route.fulfill(status=502, body="<h1>Bad Gateway"))
    publish(live, tick(minutes_ago(7), "山火"))
    expect(page.locator(".notice")).to_contain_text("could not be loaded")
    expect(terms(page)).to_have_text(["大桥", "地铁"])
    page.unroute_all()
    look_again(page)
    expect(terms(page)).to_have_text(["山火"])
    expect(page.locator(".notice")).to_have_count(0)


def test_a_tick_keeps_selected_text_even_when_its_card_moves(live, visit):
    page = visit(live)
    page.locator(".card .quotes a").last.select_text()
    publish(live, tick(minutes_ago(7), "山火", "地铁", "大桥"))
    expect(page.locator(".card h3")).to_have_text(["山火的标题", "地铁的标题", "大桥的标题"])
    assert page.evaluate("String(getSelection())") == "地铁的摘要"
