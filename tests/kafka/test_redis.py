"""The view in Redis says of a word what the `Detector` says."""

import signal

import pytest
import redis

from hotvent.analysis.detector import Detector
from hotvent.analysis.records import Watermark
from hotvent.analysis.segmenter import Segmenter
from hotvent.config.errors import HotventError
from hotvent.config.loading import load_settings
from hotvent.streams.files.reading import read_stream
from hotvent.streams.redis import RedisView
from scripts.cluster import eventually
from scripts.services import Redis, free_port
from tests.services import need


def played(file, **overrides):
    settings = load_settings(overrides={"every": "1d", "windows.active": "1d", **overrides})
    detector, items = Detector(settings), list(read_stream([file], settings, print))
    detector.add(Segmenter(settings).rows([i for i in items if not isinstance(i, Watermark)]))
    *_, tick = detector.advance(items[-1].time)
    return settings, detector, tick


@pytest.mark.parametrize("method", ["hotvent", "paper"])
def test_it_explains_by_the_detectors_formula(redis_server, recent_file, method):
    settings, detector, tick = played(recent_file, method=method, **{"redis.url": redis_server.url})
    (view := RedisView(settings)).write(tick, *detector.frequencies())
    words = [term.term for term in tick.terms.terms if len(term.term) == 2]
    assert words
    for word in [*words, "记者"]:
        shown, known = view.evidence(word), detector.evidence(word)
        assert (shown.rank, shown.burst) == (known.rank, known.burst)
        assert shown.term.time_factor == known.term.time_factor


def test_a_redis_cluster_works_once_it_is_named(recent_file, tmp_path):
    need("redis-server")
    server = Redis(tmp_path, ["--cluster-enabled", "yes", "--cluster-port", str(free_port())])
    server.start()
    try:
        client = redis.from_url(server.url)
        client.execute_command("CLUSTER", "ADDSLOTSRANGE", 0, 16383)
        eventually(lambda: client.cluster("INFO")["cluster_state"] == "ok")
        with pytest.raises(HotventError, match=r"redis\.cluster"):
            RedisView(load_settings(overrides={"redis.url": server.url})).shown()
        settings, detector, tick = played(
            recent_file, **{"redis.url": server.url, "redis.cluster": True}
        )
        (view := RedisView(settings)).write(tick, *detector.frequencies())
        assert (view.shown(), view.evidence(tick.terms.terms[0].term).rank) == (tick.at, 1)
    finally:
        server.stop(signal.SIGKILL)
    with pytest.raises(HotventError, match="Redis failed"):
        view.shown()
