"""History from before the archive has its pages and searches, and heeds a withdrawal."""

from datetime import timedelta

import pytest
from msgspec.json import encode

from hotvent.client import Client
from hotvent.config.loading import load_settings
from hotvent.history.replayed import read_ticks
from hotvent.web.server import serving
from tests.web.made import listing, publish


@pytest.fixture
def server(stored):
    with serving(load_settings(overrides={"web.port": 0}), stored / "run") as server:
        yield server


def test_every_topic_has_its_ranks_and_is_found_by_every_label(server, stored):
    client = Client(server.url)
    last, places = client.status().last_at, {}
    for tick in read_ticks(stored / "replay"):
        for rank, topic in enumerate(tick.topics.topics if tick.at <= last else [], 1):
            places.setdefault(topic.id, []).append((tick.at, rank, topic.label))
    assert places
    for topic_id, points in places.items():
        life = client.topic(topic_id)
        assert [(point.at, point.rank, point.label) for point in life.points] == points
        assert (life.outline.spells[0].entered_at, life.outline.archived) == (points[0][0], False)
        for label in {label for _, _, label in points}:
            assert topic_id in {found.id for found in client.search(label).topics}
    assert client.alerts(kind="burst") == [one for one in client.alerts() if one.kind == "burst"]


def test_a_withdrawal_reaches_what_was_stored_before(server):
    client = Client(server.url)
    told = client.alerts()[0]
    gone = client.topic(told.topic_id, told.at).topic.summary[0]

    def served():
        lists = [client.topics(hour.at) for hour in client.hours()]
        return encode([lists, client.alerts(), client.topic(told.topic_id)]).decode()

    assert f'"{gone.url}"' in served()
    publish(server, listing(client.status().last_at + timedelta(hours=1), withdrawn=[gone.id]))
    assert f'"{gone.url}"' not in served() and f'"{gone.text}"' not in served()
