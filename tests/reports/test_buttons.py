from tests.reports.reading import sections, sheets


def downloaded(page, name):
    with page.expect_download() as download:
        page.locator(".reports").get_by_role("link", name=name).click()
    return download.value.suggested_filename, download.value.path().read_bytes()


def test_each_button_gives_the_report_of_what_the_reader_sees(story_server, visit):
    page = visit(story_server, "/?at=2026-03-02T03:00", locale="en-US")
    name, content = downloaded(page, "HTML")
    assert name == "hotvent-briefing-20260302-0300.html"
    assert sections(content, "html")["Top stories"][0] == "1. 货轮撞上大桥"
    _, content = downloaded(visit(story_server, "/topic/id-大桥"), "Excel")
    assert len(sheets(content)["文章"]) == 5
    _, content = downloaded(visit(story_server, "/search/货轮"), "Markdown")
    assert len(sections(content, "md")["文章"]) == 2
