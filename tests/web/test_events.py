from itertools import islice
from urllib.parse import urlsplit

import msgspec
import pytest
from msgspec.structs import replace

from hotvent.analysis.snapshots import Tick
from hotvent.client import Client, FeedError
from hotvent.web import subscriptions
from tests.web.made import at, publish, request, tick

TICKS = [tick(at(hour), f"词{hour}", alerts=[f"词{hour}"]) for hour in range(1, 7)]


def next_event(response):
    fields = {}
    while (line := response.readline()) != b"\n" or "data" not in fields:
        assert line
        name, _, value = line.decode().rstrip("\n").partition(": ")
        fields[name] = value
    assert fields["event"] == "tick"
    return fields["id"], msgspec.json.decode(fields["data"], type=Tick)


def test_a_subscriber_gets_the_present_tick_and_then_each_new_one(server):
    early = request(server.url, "/api/events")
    publish(server, *TICKS[:2])
    later = request(server.url, "/api/events")
    publish(server, TICKS[2])
    assert early.headers.get_content_type() == "text/event-stream"
    assert [next_event(early)[1] for _ in range(3)] == TICKS[:3]
    assert [next_event(later)[1] for _ in range(2)] == TICKS[1:3]


def test_an_id_resumes_without_a_gap_after_a_restart(serve):
    server = serve()
    publish(server, TICKS[0])
    last_id, _ = next_event(request(server.url, "/api/events"))
    server.stop()
    server = serve()
    publish(server, *TICKS[1:])
    response = request(server.url, "/api/events?after=2000-01-01", Last_Event_ID=last_id)
    assert [next_event(response)[1] for _ in TICKS[1:]] == TICKS[1:]
    assert request(server.url, "/api/events", Last_Event_ID="9" * 30).status == 400


def test_alerts_of_thinned_ticks_come_once_with_the_next_tick_that_is_left(server, client):
    ticks = [tick(at(0, minute), "桥", alerts=[f"事{minute}"]) for minute in (10, 20, 30)]
    publish(server, *ticks, tick(at(48), "桥"))
    first = next(client.ticks(after=at(0, 10)))
    assert (first.at, first.alerts) == (at(0, 30), ticks[1].alerts + ticks[2].alerts)


def test_the_client_reconnects_with_no_gap_and_no_repeat(serve):
    server, breaks = serve(), []
    publish(server, TICKS[0])
    ticks = Client(server.url).ticks(on_break=breaks.append)
    assert next(ticks) == TICKS[0]
    server.stop()
    publish(serve(web__port=urlsplit(server.url).port), *TICKS[1:])
    assert list(islice(ticks, 5)) == TICKS[1:]
    assert breaks


def test_the_client_gives_up_on_a_refusal(serve):
    with pytest.raises(FeedError, match=r"web\.token"):
        next(Client(serve(web__token="right").url, "wrong").ticks())


def test_one_that_reads_nothing_delays_nobody_and_loses_nothing(server, client):
    bulky = replace(TICKS[0].topics.topics[0], article_ids=["x" * 1000] * 1000)
    ticks = [tick(at(0, minute)) for minute in range(30)]  # far more than the sockets hold
    ticks = [replace(one, topics=replace(one.topics, topics=[bulky])) for one in ticks]
    stalled, quick = request(server.url, "/api/events"), client.ticks(after=at(-1))
    for one in ticks:
        publish(server, one)
        assert next(quick).at == one.at
    assert [next_event(stalled)[1].at for _ in ticks] == [one.at for one in ticks]


def test_the_server_stops_quietly_under_many_subscribers(server, caplog):
    publish(server, TICKS[0])
    responses = [request(server.url, "/api/events") for _ in range(300)]
    publish(server, TICKS[1])
    assert {next_event(response)[1].at for response in responses * 2} == {at(1), at(2)}
    server.stop()
    assert not caplog.records


def test_a_quiet_stream_is_kept_alive(server, monkeypatch):
    monkeypatch.setattr(subscriptions, "KEEPALIVE_SECONDS", 0.01)
    assert b": keep-alive\n" in islice(request(server.url, "/api/events"), 4)
