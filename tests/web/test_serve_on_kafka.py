import shutil
from itertools import islice
from subprocess import DEVNULL

import msgspec
from msgspec.structs import replace
from playwright.sync_api import expect

from hotvent import sample
from hotvent.analysis.channels import with_channel
from hotvent.config.channels import Channel
from hotvent.streams.kafka.clients import admin
from hotvent.streams.kafka.publishing import publishing
from hotvent.streams.kafka.topics import Topics, ensure_topics
from hotvent.streams.redis import RedisView
from tests.web.made import at, eventually, request, tick, without_articles
from tests.web.test_end_to_end import assert_every_listed_topic_has_its_articles

TICKS = [tick(at(hour), f"词{hour}", alerts=[f"词{hour}"]) for hour in range(1, 7)]


def publish(settings, ticks):
    topics = Topics(settings, ticks[0].channel)
    ensure_topics(settings, topics.outputs)
    with publishing(settings) as publisher:
        for one in ticks:
            key = one.at.isoformat()
            records = [(topics.alerts, alert.id, alert) for alert in one.alerts]
            records += [(topics.hot_terms, key, one.terms), (topics.hot_topics, key, one.topics)]
            for topic, key, value in records:
                publisher.write([(topic, key.encode(), msgspec.json.encode(value))])


def history(process, count):
    return list(islice(process.client.ticks(after=at()), count))


def test_it_follows_resumes_and_rebuilds(hotvent, services_env, services_settings, tmp_path):
    services_env = services_env | {"HOTVENT_CHANNELS": '[{name = "财经", words = ["x"]}]'}
    finance = [with_channel(tick(at(hour), "降息", alerts=["降息"]), "财经") for hour in (1, 2)]
    publish(replace(services_settings, channels=(Channel("财经", words=("x",)),)), finance)
    publish(services_settings, TICKS[:2])
    process = hotvent("serve", env=services_env).ready()
    assert list(islice(process.client.channel("财经").ticks(after=at()), 2)) == finance
    ticks = process.client.ticks()
    assert next(ticks) == TICKS[1]
    publish(services_settings, TICKS[1:4])  # a worker that has crashed repeats a tick
    assert list(islice(ticks, 2)) == TICKS[2:4]
    process.stop()

    publish(services_settings, TICKS[4:])
    for _ in ("from its own copy", "from the topics alone"):
        process = hotvent("serve", env=services_env).ready()
        assert history(process, 6) == TICKS
        assert len(process.client.alerts()) == 6
        process.stop()
        shutil.rmtree(tmp_path / "state")


def test_topics_that_are_made_anew_replace_the_history(hotvent, services_env, services_settings):
    publish(services_settings, TICKS[:3])
    process = hotvent("serve", env=services_env).ready()
    process.stop()
    with admin(services_settings) as client:
        outputs = Topics(services_settings).outputs
        client.delete_topics(outputs)
        eventually(lambda: not set(outputs) & set(client.list_topics()))
    publish(services_settings, TICKS[4:5])
    process = hotvent("serve", env=services_env).ready()
    assert [hour.at for hour in process.client.hours()] == [TICKS[4].at]


def test_it_outlasts_the_broker(hotvent, services_env, services_settings, kafka_server):
    publish(services_settings, TICKS[:1])
    process = hotvent("serve", env=services_env).ready()
    kafka_server.stop()
    try:
        eventually(lambda: request(process.url, "/readyz").status == 503)
        assert process.client.status().problems == ["Kafka cannot be reached"]
        assert process.client.terms() == TICKS[0].terms
    finally:
        kafka_server.start()
    publish(services_settings, TICKS[1:2])
    assert history(process, 2) == TICKS[:2]
    assert request(process.url, "/readyz").status == 200


def test_it_serves_what_a_worker_finds_with_counts_from_redis(
    hotvent, services_env, services_settings, sample_ticks, visit
):
    env = services_env | {"HOTVENT_EVERY": "6h"}
    process = hotvent("serve", env=env).ready()
    hotvent("worker", env=env, stderr=DEVNULL)
    assert hotvent("send", sample.PATH, "--wait", env=env).wait(240) == 0
    assert history(process, len(sample_ticks)) == without_articles(sample_ticks)
    assert_every_listed_topic_has_its_articles(process.client, sample_ticks)
    eventually(lambda: RedisView(services_settings).shown() == sample_ticks[-1].at)
    standing, page = process.client.term("企业").standing, visit(process, "/term/企业")
    assert standing.rank is None and sum(standing.term.counts) > 0
    expect(page.locator("h2").first).to_have_text("为什么没有上榜")
    windows = page.locator("[data-key=各窗口中的文章数] b")
    expect(windows).to_contain_text(list(map(str, standing.term.counts)))
