"""The pages that are built on the archive."""

from msgspec.structs import replace
from playwright.sync_api import expect

from tests.web import story
from tests.web.made import article, at, indexed, listing, publish, tick
from tests.web.story import FIRST, POST, RESCUE


def headlines(page):
    return page.locator("#articles li > .outside")


def figures(page):
    return page.locator(".title .figures div")


def test_an_ended_event_shows_its_whole_life_and_its_filters_narrow_it(story_server, visit):
    page = visit(story_server, "/topic/id-大桥", locale="en-US")
    expect(page.locator("h1")).to_have_text(FIRST.title)
    expect(page.locator(".title .facts > span")).to_have_text(["Ended", "As of 4 Mar 08:00"])
    expect(figures(page)).to_have_text(
        ["Articles in all5", "Sources3", "Best rank1", "Hours listed5"]
    )
    expect(page.locator(".first")).to_contain_text("First reported 2 Mar 00:25 · 江城晚报")
    expect(page.locator(".spells li")).to_contain_text(
        ["2 Mar 01:00 – 05:00", "4 Mar 02:00 – 03:00"]
    )
    expect(headlines(page)).to_have_text([one.title for one in story.WHOLE_LIFE])
    expect(page.locator("#articles li", has_text="First report")).to_contain_text(FIRST.title)
    page.get_by_role("button", name="See all its articles").click()
    expect(headlines(page).first).to_be_in_viewport()
    expect(page.locator(".arrivals .facts")).to_contain_text(["First report", "+15 min", "+45 min"])
    expect(page.locator("[data-key='Leading accounts']")).to_contain_text("8,000 followers")
    for name, kept in (("江城晚报", FIRST), ("@目击者", POST), (RESCUE.title, RESCUE)):
        page.locator(".filter", has_text=name).click()
        expect(headlines(page)).to_have_text([kept.title])
    page.get_by_role("link", name="Show all").click()
    expect(headlines(page)).to_have_count(5)


def test_a_card_has_the_first_report_and_each_time_on_the_list(story_server, visit):
    page = visit(story_server, "/?at=2026-03-04T02:00", locale="en-US")
    card = page.locator(".card").last
    expect(card.locator(".outline p")).to_have_text(
        ["First reported 2 Mar 00:25", "Listed 2 Mar 01:00 – 05:00; since 4 Mar 02:00"]
    )
    expect(card.locator("header")).to_contain_text("1 article in 24 h, 5 in all")


def test_a_view_of_the_past_shows_nothing_later(story_server, visit):
    page = visit(story_server, "/topic/id-大桥?at=2026-03-02T02:00", locale="en-US")
    expect(headlines(page)).to_have_count(3)
    expect(page.locator(".title .facts")).to_contain_text("No. 3")
    expect(figures(page)).to_contain_text(["Best rank2", "Hours listed1"])
    for later in (story.REOPENED.title, story.OIL.title, "Escalation", "4 Mar"):
        expect(page.locator("main")).not_to_contain_text(later)
    page.goto(f"{story_server.url}#/topic/id-大桥?at=2026-03-03T12:00")
    expect(page.locator(".title .facts > span")).to_have_text(["Off the list", "As of 2 Mar 05:00"])


def test_a_merged_event_leads_to_its_successor_by_name(story_server, visit):
    page = visit(story_server, "/topic/id-油污")
    page.locator(".mergedInto").get_by_role("link", name=FIRST.title).click()
    expect(page.locator(".mergedFrom a")).to_have_text(story.OIL.title)
    page.goto(f"{story_server.url}#/topic/")
    expect(page.locator("h1")).to_have_text("没有找到")


def test_search_has_totals_and_pages_and_marks_whole_words(server, visit):
    lead = "The Army buys ARM chips"
    articles = [article(f"a{n}", at(0, n), f"芯片 {n}", lead=lead) for n in range(55)]
    publish(server, listing(at(1), articles=articles))
    indexed(server)
    page = visit(server, "/search/arm", locale="en-US")
    expect(page.locator(".pager span")).to_have_text("1–30 of 55")
    expect(page.locator("mark").first).to_have_text("ARM")
    page.get_by_role("link", name="Next").click()
    expect(headlines(page)).to_have_text([one.title for one in articles[24::-1]])


def test_any_word_has_a_page_that_says_why_it_is_not_listed(story_server, visit):
    page = visit(story_server, "/term/maersk?at=2026-03-02T03:00", locale="en-US")
    expect(page.locator(".verdict")).to_contain_text("Its event is listed, under a name that fits")
    expect(headlines(page)).to_have_text([RESCUE.title])
    expect(page.locator(".side .rows a")).to_have_text([FIRST.title])
    expect(page.locator(".side .bars dt")).to_have_text(["港湾日报"])
    page.goto(f"{story_server.url}#/term/大桥")
    expect(page.locator(".title .facts > span")).to_have_text(
        ["Not on the list", "As of 4 Mar 08:00", "Last listed 4 Mar 02:00, as No. 2"]
    )


def test_estimated_counts_are_marked(server, visit):
    exact = tick(at(1), "大桥")
    estimated = [replace(exact.terms.terms[0], estimated=True)]
    publish(server, replace(exact, terms=replace(exact.terms, terms=estimated)))
    page = visit(server, "/term/大桥")
    expect(page.locator(".verdict")).to_contain_text("预期是 ≈0.5 篇")
    expect(page.locator(".bars b")).to_have_text(["7", "≈0.5", "≈0", "≈1", "≈2", "≈9"])


def test_alerts_are_filtered_link_their_article_and_lead_to_a_watchlist(story_server, visit):
    page, entries = visit(story_server, "/alerts"), ".log ol > li"
    expect(page.locator(entries)).to_have_count(3)
    page.get_by_role("link", name="升级").click()
    expect(page.locator(f"{entries} > time")).to_have_text(["03:00"])
    expect(page.locator(".log h3 .outside")).to_have_attribute("href", FIRST.url)
    page.go_back()
    page.get_by_role("group", name="关注列表").get_by_role("link", name="航运").click()
    expect(page.locator(f"{entries} > time")).to_have_text(["02:00"])
    page.get_by_role("link", name="查看“航运”的全部报道").click()
    expect(page.locator(".body .rows a")).to_have_text(["货轮", "Maersk"])
    expect(headlines(page)).to_have_text([RESCUE.title, FIRST.title])


def test_earlier_alerts_go_on_within_a_tick_and_repeat_none(server, visit):
    names = [f"事{number}" for number in range(70)]
    publish(server, tick(at(1), alerts=names[:35]), tick(at(2), alerts=names[35:]))
    page, labels = visit(server, "/alerts"), [f"{name}的标题" for name in reversed(names)]
    expect(page.locator(".log .stop")).to_have_text(labels[:60])
    page.get_by_role("link", name="更早的预警").click()
    expect(page.locator(".log .stop")).to_have_text(labels[60:])


def test_a_withdrawal_leaves_a_page_that_is_open(story_server, visit):
    page = visit(story_server, "/topic/id-大桥")
    expect(headlines(page)).to_have_count(5)
    publish(story_server, listing(at(57), withdrawn=[FIRST.id]))
    expect(headlines(page)).to_have_count(4)
    assert FIRST.title not in page.content() and FIRST.url not in page.content()


def test_the_clouds_dates_are_those_chosen_in_either_order(server, visit):
    publish(server, *(tick(at(24 * day), f"第{day}天") for day in range(1, 22)))
    page = visit(server, "/cloud?start=2026-03-02&end=2026-03-08")
    for changes, days in [
        ({"start": "2026-03-14", "end": "2026-03-20"}, range(13, 20)),
        ({"end": "2026-03-05", "start": "2026-03-03"}, range(2, 5)),
    ]:
        for name, day in changes.items():
            page.locator(f"#cloud-{name}").fill(day)
            page.wait_for_url(f"**/*{name}={day}*")
        expect(page.locator(".cloud text")).to_have_count(len(days))
        assert set(page.locator(".cloud text").all_text_contents()) == {f"第{n}天" for n in days}
        assert {name: page.locator(f"#cloud-{name}").input_value() for name in changes} == changes
