"""After a tombstone, no answer holds the article's words or link."""

from itertools import islice
from urllib.parse import quote

import pytest
from msgspec.json import encode
from msgspec.structs import replace

from hotvent.client import Client
from hotvent.web.endpoints import ENDPOINTS
from tests.web import story
from tests.web.made import alert, article, at, indexed, listing, publish, request, topic_of
from tests.web.story import FIRST, POST, RESCUE


def all_that_is_served(server):
    client, paths = indexed(server), ["/alerts.atom", *ENDPOINTS]
    answers = [encode(list(islice(client.ticks(after=at()), len(client.hours()))))]
    for path in paths:
        for topic_id, word in (("id-大桥", "大桥"), ("id-油污", "货轮")):
            address = path.format(id=topic_id, term=word, name="航运")
            times = [f"?at={at(hour):%Y-%m-%dT%H:%M}" for hour in (1, 2, 3, 50)]
            addresses = [quote(address + query, "/?=") for query in ("", f"?q={word}", *times)]
            answers += [request(server.url, one).read() for one in addresses]
    return b"".join(answers).decode()


@pytest.mark.parametrize("gone", [FIRST, POST, RESCUE], ids=lambda one: one.id)
def test_it_leaves_every_answer_days_later_and_a_resend_does_not_revive_it(serve, gone):
    server = serve(alerts__watchlists=story.WATCHLISTS)
    publish(server, *story.TICKS)
    before = all_that_is_served(server)
    publish(server, listing(at(24 * 30), withdrawn=[gone.id]))
    server.stop()
    server = serve(alerts__watchlists=story.WATCHLISTS)
    publish(server, listing(at(24 * 31), articles=[gone]))
    after = all_that_is_served(server)
    for one in story.WHOLE_LIFE:
        for text in filter(None, (one.title, one.lead, one.url)):
            assert (text in before, text in after) == (True, one is not gone)
    assert indexed(server).search(gone.title).topics == []


def test_it_covers_corrections_and_the_headline_that_they_replaced(server):
    variant = article(f"first~{'ab' * 8}", at(1, 30), "更正：货轮擦碰大桥", "大桥")
    neighbour = article("first~page2", at(1, 31), "另一篇文章", "大桥")
    edited = replace(FIRST, title="货轮撞上大桥（更新）")
    topic = topic_of("大桥", [variant, edited, neighbour], at(1))
    publish(
        server,
        story.TICKS[0],
        listing(at(2), topic, articles=[edited, variant, neighbour], alerts=[alert(at(2), topic)]),
        listing(at(40), withdrawn=["first"]),
    )
    served = all_that_is_served(server)
    assert "货轮撞上" not in served and variant.title not in served and variant.url not in served
    assert Client(server.url).topic_articles("id-大桥").articles == [POST, neighbour]


def test_it_holds_when_the_archive_does_not_have_the_article(serve):
    server = serve(archive_size=0)
    publish(server, *story.TICKS, listing(at(99), withdrawn=["rescue", "first"]))
    served = all_that_is_served(server)
    assert [one.title in served for one in (FIRST, RESCUE, POST)] == [False, False, True]


def test_a_topic_whose_every_article_is_withdrawn_goes_by_its_terms(server, client):
    publish(server, story.TICKS[0], listing(at(2), withdrawn=["first", "post"]))
    (_, topic), (told,) = client.topics(at(1)).topics, client.alerts()
    assert (topic.label, topic.summary, topic.article_ids) == ("大桥", [], [])
    assert (told.label, told.links) == ("大桥", [])
