"""Moving in time and going back, on a desktop and a phone."""

import pytest
from playwright.sync_api import expect

from tests.web.browsing import PHONE, terms
from tests.web.made import at, publish, tick

NAMES = ["Federal Reserve", "Hurricane Katrina", "Supreme Court", *(f"Term {n}" for n in range(7))]


@pytest.fixture
def week(server):
    publish(server, *(tick(at(hour), f"词{hour}") for hour in range(1, 169)))
    return server


def test_back_undoes_a_move_in_time(week, visit):
    page = visit(week)
    expect(terms(page)).to_have_text(["词168"])
    page.get_by_role("button", name="前一天").click()
    expect(terms(page)).to_have_text(["词144"])
    page.go_back()
    expect(terms(page)).to_have_text(["词168"])
    page.go_forward()
    expect(terms(page)).to_have_text(["词144"])


def test_back_from_an_event_returns_to_the_same_place(server, visit):
    publish(server, tick(at(1), *NAMES))
    page = visit(server, **PHONE)
    link = page.locator(".card h3 a").last
    link.scroll_into_view_if_needed()
    place = page.evaluate("new Promise((done) => requestAnimationFrame(() => done(scrollY)))")
    link.click()
    expect(page.locator("h1")).to_have_text("Term 6的标题")
    assert page.evaluate("scrollY") == 0
    page.go_back()
    expect(terms(page)).to_have_count(10)
    assert page.evaluate("scrollY") == place > 1000


@pytest.mark.parametrize("time", ["2026-03-03T06:00:00+08:00", "2026-03-02T22:00Z"])
def test_a_time_with_a_zone_is_read_as_the_api_writes_it(week, visit, time):
    page = visit(week, f"/term/词30?at={time}")
    expect(page.locator(".title .facts > span")).to_have_text(["第 1 位", "截至 3月3日 06:00"])
    expect(page.locator("#time output")).to_have_text("3月3日 06:00")
    expect(page.get_by_role("slider")).to_have_value("29")


def test_a_steady_touch_drag_moves_steadily_and_is_one_step_for_back(week, visit):
    page = visit(week, locale="en-US", **PHONE)
    expect(terms(page)).to_have_text(["词168"])
    track, screen = page.locator(".ridge").bounding_box(), page.context.new_cdp_session(page)

    def touch(kind, *hours):
        xs = [track["x"] + track["width"] * (hour - 1) / 167 for hour in hours]
        points = [{"x": x, "y": track["y"] + 10} for x in xs]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    touch("touchStart", 167)
    for hour in range(155, 100, -12):
        touch("touchMove", hour)
        expect(terms(page)).to_have_text([f"词{hour}"])
        assert page.locator(".ridge").bounding_box() == track
    touch("touchEnd")
    page.go_back()
    expect(terms(page)).to_have_text(["词168"])


def test_a_phone_has_a_day_step_and_a_date_picker(week, visit):
    page = visit(week, "/?at=2026-03-04T09:00", locale="en-US", **PHONE)
    page.get_by_role("button", name="A day later").tap()
    expect(terms(page)).to_have_text(["词81"])
    page.get_by_label("Choose a day").fill("2026-03-02")
    expect(terms(page)).to_have_text(["词9"])


def test_a_phones_first_screen_has_whole_terms_and_an_event(server, visit):
    publish(server, tick(at(1), *NAMES), tick(at(2), *NAMES[::-1]))
    page = visit(server, locale="en-US", **PHONE)
    expect(terms(page)).to_have_count(10)
    assert terms(page).evaluate_all("(all) => all.every((b) => b.scrollWidth <= b.clientWidth)")
    headline, slider = (page.locator(one).first.bounding_box() for one in (".card h3", "#time"))
    assert headline["y"] + headline["height"] <= slider["y"]
