"""Headlines, names and links come from strangers."""

import random
from io import BytesIO

import pytest
from msgspec.structs import replace
from openpyxl import load_workbook

from hotvent.analysis.records import Author
from hotvent.reports.document import Heading, Items, Note, ReportDocument, Table, Text, one_line
from hotvent.reports.markdown import as_markdown
from hotvent.reports.webpage import as_webpage
from hotvent.reports.wording import Wording
from tests.reports.reading import page_of, report, sheets
from tests.web.made import article, at, listing, topic_of

HEADLINES = [
    '=HYPERLINK("https://example.org/x","a")',
    "{=1+1}",
    "<r><t>rich</t></r>",
    "<img src=x onerror=alert(1)> </title><script>alert(1)</script> &amp;",
    "![a](https://example.org/x) | **b** `c`\n# d",
    "1. https://example.org/x",
]
LINKS = [
    "javascript:alert(1)",
    'https://example.org/"><b>) [a](b',
    "https://example.org/" + "长" * 999,
]
ARTICLES = [
    replace(
        article(f"a{n}", at(0, n), text, "t", source=text, author=Author(text, 1), participants=1),
        url=LINKS[n % 3],
    )
    for n, text in enumerate(HEADLINES)
]
TICKS = [listing(at(1), topic_of("t", ARTICLES[::-1], at(1)), articles=ARTICLES)]
SUBJECTS = pytest.mark.parametrize("subject", [{}, {"topic_id": "id-t"}])


@SUBJECTS
@pytest.mark.parametrize("form", ["md", "html"])
def test_headlines_stay_text_in_a_page(form, subject):
    page = page_of(report(TICKS, form, **subject), form)
    assert not page.css("img, script, b, strong, link, [src], [onerror]")
    assert all(one_line(headline) in page.body.text() for headline in HEADLINES)
    links = {link.attributes["href"][:26] for link in page.css("a")}
    assert links == {"https://example.org/%22%3E", "https://example.org/%E9%95"}


@SUBJECTS
def test_headlines_stay_text_in_a_workbook(subject):
    content = report(TICKS, "xlsx", **subject)
    cells = [cell for sheet in load_workbook(BytesIO(content)) for row in sheet for cell in row]
    assert not [cell for cell in cells if cell.data_type == "f"]
    assert all(cell.hyperlink.target.startswith("https:") for cell in cells if cell.hyperlink)
    rows = sheets(content)["Articles"]
    assert [row["Headline"].strip() for row in rows] == list(map(one_line, HEADLINES))
    assert [row["Link"] for row in rows] == LINKS * 2


@pytest.mark.parametrize(("form", "write"), [("md", as_markdown), ("html", as_webpage)])
def test_any_punctuation_reads_back_as_it_was(form, write):
    chance, pieces = random.Random(2), [*"\\`*_[]()<>&|#~!-+=.:;\"' 1a中\n", "&lt;", "---", "1."]
    for _ in range(300):
        text = one_line("".join(chance.choices(pieces, k=chance.randint(1, 8)))) or "a"
        linked = Text(text, "https://example.org/?a&copy;")
        blocks = [Heading(2, Text(text)), Note(text), Items([Text(text), linked])]
        document = ReportDocument(text, [*blocks, Table(["a", "b"], [[text, linked]])])
        page = page_of(write(document, Wording("en", at())).encode(), form)
        assert [node.text() for node in page.css("h1, h2, p:not(.brand), li, td")] == [text] * 7
        assert [link.attributes["href"] for link in page.css("a")] == [linked.url] * 2
