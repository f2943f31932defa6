import base64
import json
from datetime import UTC, date, timedelta
from urllib.parse import quote

import feedparser
import jsonschema
import msgspec
import pytest

from hotvent import sample
from hotvent.analysis.snapshots import Evidence
from hotvent.client import Client, FeedError
from hotvent.config.errors import HotventError
from hotvent.config.web import WebSettings
from hotvent.web.access import check_exposure
from hotvent.web.endpoints import ENDPOINTS
from tests.web.made import at, minutes_ago, publish, request, tick

TICKS = [
    tick(at(1), "總統", "AC/DC 100%"),
    tick(at(2), "大桥", "总统", alerts=["大桥"]),
    tick(at(3), "大桥", ended=["AC/DC 100%"], alerts=["地铁"]),
]


def document(server, path):
    return json.load(request(server.url, path))


def test_present_and_past_snapshots(server, client):
    with pytest.raises(FeedError, match="nothing has been published"):
        client.terms()
    publish(server, *TICKS)
    assert (client.terms(), client.topics()) == (TICKS[2].terms, TICKS[2].topics)
    assert client.topics(at(2, 59).astimezone(UTC)) == TICKS[1].topics
    assert client.terms(at(2).replace(tzinfo=None)) == TICKS[1].terms
    assert document(server, "/api/terms?at=2026-03-02T02:00+09:00")["at"] == at(1).isoformat()
    assert [hour.at for hour in client.hours()] == [at(1), at(2), at(3)]
    assert client.alerts() == TICKS[2].alerts + TICKS[1].alerts
    assert client.alerts(at(2)) == TICKS[1].alerts
    with pytest.raises(FeedError, match="starts at 2026-03-02T01:00") as refusal:
        client.terms(at(0))
    assert refusal.value.status == 404


def test_a_topics_life(server, client):
    publish(server, tick(at(0), "甲", "大桥"), *TICKS)
    life = client.topic("id-大桥")
    assert [(point.at, point.rank) for point in life.points] == [(at(0), 2), (at(2), 1), (at(3), 1)]
    assert (life.topic.heat, life.alerts) == (10, TICKS[1].alerts)
    assert client.topic("id-大桥", at(1)).topic.heat == 9
    assert client.topic("id-AC/DC 100%").topic == TICKS[2].topics.ended[0]


def test_a_terms_life_in_either_script(server, client):
    publish(server, *TICKS)
    life = client.term("總統")
    assert [(point.at, point.rank) for point in life.points] == [(at(1), 1), (at(2), 2)]
    assert (life.standing.at, life.standing.term.counts) == (at(2), [0, 1, 2, 9])
    assert life.standing.examples[0].text == "总统的摘要"
    assert {topic.id for topic in life.topics} == {"id-總統", "id-总统"}
    assert client.term("总统", at(1, 30)).standing.rank == 1
    assert client.term("ac/dc 100%").standing.rank == 2


def test_a_word_that_was_never_hot_is_known_if_the_origin_knows_it(server, client):
    publish(server, *TICKS)
    life = client.term("冷门")
    assert (life.standing, life.verdict.reason, life.points) == (None, "unknown", [])

    async def evidence(channel, word):
        return Evidence(term=tick(at(), word).terms.terms[0], rank=None, burst=0, examples=[])

    server.runtime.evidence = evidence
    standing = client.term("冷门").standing
    assert (standing.term.term, standing.rank, standing.at) == ("冷门", None, at(3))


def test_search_needs_every_word_and_takes_them_as_text(server, client):
    publish(server, *TICKS)
    found = client.search("總")
    assert [(term.term, term.at, term.rank) for term in found.terms] == [("总统", at(2), 1)]
    assert [topic.id for topic in found.topics] == ["id-总统", "id-總統"]
    assert [topic.id for topic in client.search("摘要 ａｃ").topics] == ["id-AC/DC 100%"]
    assert [term.term for term in client.search("100%").terms] == ["AC/DC 100%"]
    assert len(client.search("标题", limit=2).topics) == 2
    for text in ("大桥 总统", "_", "' OR 1=1 --", " ", "\x00"):
        assert client.search(text).topics == []


def test_search_puts_named_topics_before_those_that_mention_the_words(server, client):
    publish(server, tick(at(1), "摘要"), tick(at(2), "大桥"))
    assert [topic.id for topic in client.search("摘要").topics] == ["id-摘要", "id-大桥"]


def test_the_cloud_is_of_the_last_week_unless_told(server, client):
    publish(server, *TICKS, tick(at(24 * 8), "江豚"))
    cloud = client.cloud()
    assert (cloud.start, cloud.end) == (date(2026, 3, 3), date(2026, 3, 9))
    assert [word.term for word in cloud.words] == ["江豚"]
    assert [word.term for word in client.cloud(end=date(2026, 3, 2)).words] == ["大桥"]


@pytest.mark.parametrize(
    ("path", "status", "reason"),
    [
        ("/api/terms?at=yesterday", 400, "expected a time"),
        ("/api/terms?at=0001-01-01T00:00%2B23:00", 404, "starts at"),
        ("/api/terms?time=2026-03-02", 400, "unknown field `time`"),
        ("/api/search", 400, "`q`"),
        ("/api/search?q=" + "a" * 101, 400, "<= 100"),
        ("/api/alerts?limit=0", 400, ">= 1"),
        ("/api/cloud?start=2026-03-05&end=2026-03-04", 400, "after end"),
        ("/api/watchlists/%ff%ed%a0%80", 404, "no watchlist"),
        ("/api/topics/none", 404, "no topic"),
        ("/static/../routes.py", 404, "openapi.json"),
    ],
)
def test_a_bad_request_is_told_why(server, path, status, reason):
    publish(server, *TICKS)
    response = request(server.url, path)
    assert response.status == status
    assert reason in json.load(response)["error"]


def test_status_tells_a_stale_feed_from_a_quiet_one(server, client):
    assert client.status().warming_up
    server.runtime.mode = "live"
    publish(server, tick(minutes_ago(75), "甲", history_hours=10))
    assert (client.status().stale, client.status().warming_up) == (True, True)
    publish(server, tick(minutes_ago(55), "甲"))
    assert (client.status().stale, client.status().warming_up) == (False, False)


def test_probes_need_no_token(serve):
    server = serve(web__token="secret")

    def probes():
        return [request(server.url, path).status for path in ("/livez", "/readyz")]

    assert probes() == [200, 200]
    server.runtime.connected = False
    assert probes() == [200, 503]
    server.runtime.heartbeat -= timedelta(hours=1).total_seconds()
    assert probes() == [503, 503]


def test_with_a_token_everything_else_needs_it(serve):
    server = serve(web__token="口令 secret")
    for path in ("/", "/static/js/main.js", "/api/status", "/api/events", "/alerts.atom"):
        for shown in ("", "Bearer wrong", "Basic ???", "Bearer \xff"):
            response = request(server.url, path, Authorization=shown)
            assert response.status == 401
            assert b"secret" not in response.read()
    password = base64.b64encode("anyone:口令 secret".encode()).decode()
    response = request(server.url, "/", Authorization=f"Basic {password}", Host="news.example")
    assert response.status == 200
    assert Client(server.url, "口令 secret").status().mode == "archive"


def test_without_a_token_only_local_names_are_answered(server):
    def status(host):
        return request(server.url, "/api/status", Host=host).status

    assert {status(host) for host in ("localhost:80", "127.0.0.1", "[::1]:8421")} == {200}
    assert {status(host) for host in ("news.example", "127.0.0.1.news.example", "[")} == {403}


def test_a_forwarded_port_needs_no_token_and_still_only_local_names(serve):
    check_exposure(WebSettings(host="0.0.0.0", forwarded=True))
    server = serve(web__forwarded=True)
    assert request(server.url, "/", Host="localhost:80").status == 200
    assert request(server.url, "/", Host="news.example").status == 403


def test_a_public_feed_answers_under_any_name(serve):
    assert request(serve(web__public=True).url, "/", Host="news.example").status == 200


@pytest.mark.parametrize("host", ["0.0.0.0", "::", ""])
def test_other_addresses_are_refused_before_anything_listens(serve, tmp_path, host):
    with pytest.raises(HotventError, match=r"HOTVENT_WEB__TOKEN.*web.public=true"):
        serve(web__host=host)
    assert not list(tmp_path.iterdir())


def test_the_atom_feed_keeps_headlines_as_text(server):
    name = "<b>桥</b> & \x08"
    publish(server, TICKS[1], tick(at(3), alerts=[name], url="javascript:alert(1)"))
    body = request(server.url, "/alerts.atom").read()
    feed = feedparser.parse(body)
    assert (feed.version, feed.bozo) == ("atom10", False)
    assert [entry.title for entry in feed.entries] == ["<b>桥</b> & 的标题", "大桥的标题"]
    assert feed.entries[0].title_detail.type == "text/plain"
    assert b"javascript" not in body
    assert feed.entries[1].link.startswith(f"{server.url}#/topic/{quote('id-大桥')}")
    assert feed.entries[1].links[1].href == "https://example.org/a"


def test_every_answer_fits_the_openapi_document(serve, sample_ticks):
    server = serve(alerts__watchlists=[{"name": "bridges", "words": ["大桥"]}])
    publish(server, *sample_ticks)
    spec, hottest = document(server, "/openapi.json"), sample_ticks[-1].terms.terms[0]
    for path in ENDPOINTS:
        operation = spec["paths"][path]["get"]
        address = path.format(term=quote(hottest.term), id=hottest.topic_id, name="bridges")
        if any(one["name"] == "q" and one["required"] for one in operation["parameters"]):
            address += f"?q={quote(hottest.term)}"
        schema = operation["responses"]["200"]["content"]["application/json"]["schema"]
        validator = jsonschema.Draft202012Validator(schema | {"components": spec["components"]})
        validator.validate(document(server, address))
        assert not validator.is_valid({})


def test_records_fit_their_schemas_and_the_asyncapi_document(server, sample_ticks):
    lines = [json.loads(line) for line in sample.PATH.read_bytes().splitlines()]
    spec = document(server, "/asyncapi.json")
    records = {
        "article": next(line for line in lines if "title" in line),
        "engagement": next(line for line in lines if "observed_at" in line),
        "hot-terms": sample_ticks[-1].terms,
        "hot-topics": sample_ticks[-1].topics,
        "alert": TICKS[1].alerts[0],
    }
    for name, record in records.items():
        payload = spec["components"]["messages"][name]["payload"]
        schemas = (
            document(server, f"/schemas/{name}.json"),
            payload | {"components": spec["components"]},
        )
        for validator in map(jsonschema.Draft202012Validator, schemas):
            validator.validate(msgspec.json.decode(msgspec.json.encode(record)))
            assert not validator.is_valid({"id": 1})
    binding = spec["channels"]["hot-terms"]["bindings"]["kafka"]
    assert (binding["topic"], binding["partitions"]) == ("hotvent.hot-terms", 1)
    assert binding["topicConfiguration"]["cleanup.policy"] == ["compact", "delete"]
