import struct
from urllib.parse import quote, urlsplit

from msgspec.structs import replace
from playwright.sync_api import expect

from hotvent.analysis.records import Author
from tests.web.browsing import terms
from tests.web.made import article, at, indexed, publish, tick

MARKUP = '<img src=x onerror="window.ran=1"><script>window.ran=1</script>'
TICKS = [tick(at(1), "江豚"), tick(at(2), "大桥", "地铁"), tick(at(3), "地铁", "大桥", "山火")]


def test_the_hot_list_waits_then_updates_live_with_rank_changes(server, visit):
    page = visit(server)
    expect(page.locator("h1")).to_have_text("正在等待第一份榜单")
    publish(server, *TICKS[:2])
    expect(terms(page)).to_have_text(["大桥", "地铁"])
    page.keyboard.press("j")
    publish(server, TICKS[2])
    expect(terms(page)).to_have_text(["地铁", "大桥", "山火"])
    expect(page.locator(".terms a:focus b")).to_have_text("大桥")
    expect(page.locator(".change").first).to_have_accessible_name("上升 1 位")
    expect(page.locator(".change").last).to_have_text("新")
    expect(page.locator(".terms .sparkline")).to_have_count(3)
    expect(page.locator("h1 time")).to_have_text("03:00")  # the feed's zone, not the reader's
    card = page.locator(".card").first
    expect(card.locator(".badge")).to_have_text("升温")
    expect(card.get_by_role("link", name="地铁的摘要")).to_have_attribute(
        "href", "https://example.org/a"
    )


def test_looking_back_has_an_address_that_can_be_shared(server, visit):
    publish(server, *TICKS)
    page = visit(server)
    page.get_by_role("slider").fill("0")
    expect(terms(page)).to_have_text(["江豚"])
    page.keyboard.press("]")
    expect(terms(page)).to_have_text(["大桥", "地铁"])
    shared = visit(server, urlsplit(page.url).fragment)
    publish(server, tick(at(4), "青铜器"))
    expect(shared.get_by_role("slider")).to_have_attribute("max", "3")
    expect(terms(shared)).to_have_text(["大桥", "地铁"])
    shared.keyboard.press("{")
    expect(terms(shared)).to_have_text(["江豚"])
    shared.get_by_role("button", name="回到最新").click()
    expect(terms(shared)).to_have_text(["青铜器"])


def test_the_keyboard_leads_to_terms_topics_and_search(server, visit):
    publish(server, *TICKS)
    page = visit(server)
    expect(terms(page)).to_have_count(3)
    for key in ("j", "j", "j", "k", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("h1")).to_have_text("大桥")
    expect(page.locator(".verdict")).to_contain_text(
        "7 篇文章提到它。按它自己的历史，预期是 0.5 篇"
    )
    expect(page.locator(".bars").last.locator("b")).to_have_text(["0", "1", "2", "9"])
    page.keyboard.press("/")
    page.keyboard.type("江豚\n")
    page.get_by_role("link", name="江豚的标题").click()
    expect(page.locator(".aspects h3")).to_have_text("江豚的侧面")
    expect(page.locator(".chart rect")).to_have_count(3)


def test_markup_and_script_links_stay_inert_on_every_page(serve, visit):
    server = serve(alerts__watchlists=[{"name": "markup", "words": [MARKUP]}])
    publish(server, tick(at(1), MARKUP, alerts=[MARKUP], url=" JavaScript:window.ran=1"))
    fields = {"source": MARKUP, "lead": MARKUP, "author": Author(MARKUP, 9), "participants": 9}
    post = replace(article("a", at(1), "标题", MARKUP, **fields), url="javascript:window.ran=1")
    last = tick(at(2), MARKUP, alerts=[MARKUP], url="javascript:window.ran=1//https://a")
    publish(server, replace(last, assignments=[post]))
    indexed(server)
    page, name = visit(server, bypass_csp=True), quote(MARKUP, safe="")
    for fragment, selector in [
        ("/", ".card .quotes"),
        (f"/topic/id-{name}", ".aspects"),
        (f"/term/{name}", "h1.word"),
        ("/watchlist/markup", "#articles"),
        (f"/topic/id-{name}?source={name}", ".arrivals"),
        ("/search/%3Cimg", "#articles"),
        ("/alerts", ".log"),
        ("/cloud", ".cloud"),
    ]:
        page.goto(f"{server.url}#{fragment}")
        expect(page.locator(selector)).to_contain_text(MARKUP)
        expect(
            page.locator("main img, main script, main a:not([href^='#/'], [href^='api/report?'])")
        ).to_have_count(0)
    assert page.evaluate("window.ran") is None


def test_the_cloud_of_a_range_is_saved_as_a_picture(server, visit):
    publish(server, *TICKS, tick(at(30), "青铜器"))
    page = visit(server, "/cloud")
    expect(page.locator(".cloud text")).to_have_count(4)
    page.locator("#cloud-end").fill("2026-03-02")
    expect(page.locator(".cloud text")).to_have_text(["地铁", "大桥", "山火"])
    with page.expect_download() as download:
        page.get_by_role("button", name="保存图片").click()
    picture = download.value.path().read_bytes()
    assert download.value.suggested_filename.endswith("2026-03-02.png")
    assert picture.startswith(b"\x89PNG")
    assert struct.unpack(">I", picture[16:20])[0] > 2000


def test_language_and_theme_are_remembered_behind_a_token(serve, visit):
    server = serve(web__token="secret")
    publish(server, *TICKS)
    page = visit(
        server, color_scheme="dark", http_credentials={"username": "", "password": "secret"}
    )
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    page.locator("#theme").click()
    page.locator("#language").click()
    page.reload()
    expect(page.locator("h2").first).to_have_text("Hot terms")
    expect(page.locator("html")).to_have_css("color-scheme", "light")


def test_every_page_of_the_sample_fits_a_phone(server, visit, sample_ticks):
    publish(server, *sample_ticks)
    page = visit(server, viewport={"width": 360, "height": 740}, locale="en-US")
    hottest = sample_ticks[-1].terms.terms[0]
    for fragment, selector in [
        ("/", ".board"),
        (f"/topic/{hottest.topic_id}", ".course"),
        (f"/term/{hottest.term}", "h1.word"),
        (f"/search/{hottest.term}", ".results"),
        ("/alerts", ".log"),
        ("/cloud", ".cloud"),
        ("/topic/%", ".blank"),
    ]:
        page.goto(f"{server.url}#{fragment}")
        expect(page.locator(selector)).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_time_with_no_zone_in_the_address_is_the_publishers(server, visit):
    publish(server, *TICKS)
    page = visit(server, f"/?at={at(2):%Y-%m-%dT%H:%M}")
    expect(terms(page)).to_have_text(["大桥", "地铁"])
    expect(page.locator("#time output")).to_contain_text(f"{at(2):%H:%M}")
