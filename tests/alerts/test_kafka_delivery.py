import signal
import subprocess
import sys
import threading
import time
from datetime import UTC, datetime, timedelta

import msgspec
from kafka import TopicPartition

from hotvent.delivery.kafka import dispatching_from_kafka
from hotvent.streams.kafka.clients import KafkaFailure, admin, producer
from hotvent.streams.kafka.topics import Topics, ensure_topics
from tests.alerts.receivers import alert, wait_until

PROCESS = """
import sys
from hotvent.config.loading import load_settings
from hotvent.delivery.kafka import dispatching_from_kafka
with dispatching_from_kafka(load_settings()):
    sys.stdin.read()
"""


def publish(settings, *alerts, hours_ago=0):
    topic, stamp = Topics(settings).alerts, int(1000 * (time.time() - 3600 * hours_ago))
    ensure_topics(settings, [topic])
    with producer(settings) as client:
        for each in alerts:
            client.send(topic, msgspec.json.encode(each), timestamp_ms=stamp).get(60)


def place_of(settings, destination):
    group = f"{settings.kafka.topic_prefix}.webhooks.{destination}"
    try:
        with admin(settings) as client:
            offsets = client.list_group_offsets(group)[group]
    except KafkaFailure:  # a new broker has no group coordinator yet
        return None
    place = offsets.get(TopicPartition(Topics(settings).alerts, 0))
    return place and place.offset


def test_only_news_is_sent_and_only_once(receiver, configure):
    alive, dead = receiver("feishu"), receiver("standard")
    dead.interfere = lambda body: (503, "")
    settings, earlier = configure(alive.destination(), dead.destination()), timedelta(hours=5)
    publish(settings, alert(1, at=datetime.now(UTC) - earlier), hours_ago=5)  # before their time
    publish(settings, alert(2, at=datetime.now(UTC) - earlier), "rubbish", alert(3))  # a backfill
    with dispatching_from_kafka(settings):
        wait_until(lambda: place_of(settings, "feishu") == 4 and dead.attempts)
    dead.interfere = lambda body: None
    publish(settings, alert(3), alert(4))  # a worker has crashed, and closes a tick again
    with dispatching_from_kafka(settings):
        wait_until(lambda: alive.times_sent(4) and dead.times_sent(4))
    for service in (alive, dead):
        assert [service.times_sent(number) for number in (1, 2, 3, 4)] == [0, 0, 1, 1]


def test_an_alert_that_waited_through_quiet_hours_and_a_restart_is_sent(receiver, configure):
    slack, now = receiver("slack"), datetime.now(UTC)
    hours = f"{now - timedelta(hours=1):%H:%M}-{now + timedelta(hours=1):%H:%M}"
    settings = configure(slack.destination(quiet_hours=hours, timezone="UTC"))
    publish(settings)
    with dispatching_from_kafka(settings):
        wait_until(lambda: place_of(settings, "slack") == 0)
        publish(settings, alert(1, at=now - timedelta(hours=8)), hours_ago=8)
    assert not slack.attempts
    with dispatching_from_kafka(configure(slack.destination())):
        wait_until(lambda: slack.times_sent(1))


def test_processes_that_join_and_die_repeat_nothing(receiver, configure, services_env):
    slack, release = receiver("slack"), threading.Event()
    settings = configure(slack.destination())
    slack.interfere = lambda body: not release.wait(60)

    def start():
        command = [sys.executable, "-c", PROCESS]
        return subprocess.Popen(command, env=services_env, stdin=subprocess.PIPE)

    def group_is_settled():
        group = f"{settings.kafka.topic_prefix}.webhooks.slack"
        with admin(settings) as client:
            return client.describe_groups([group])[group]["group_state"] == "Stable"

    publish(settings, alert(1))
    with start() as first:
        wait_until(lambda: slack.attempts)
        with start():  # joins while the first is in the middle of a request
            wait_until(lambda: not group_is_settled())
            release.set()
            publish(settings, alert(2))
            wait_until(lambda: place_of(settings, "slack") == 2)
            first.kill()
            publish(settings, alert(1), alert(3))
            wait_until(lambda: slack.times_sent(3))
    assert [slack.times_sent(number) for number in (1, 2, 3)] == [1, 1, 1]


def test_a_broker_that_dies_during_a_request_causes_no_repeat(receiver, configure, kafka_server):
    slack, release = receiver("slack"), threading.Event()
    settings = configure(slack.destination())
    slack.interfere = lambda body: not release.wait(60)
    publish(settings, alert(1))
    with dispatching_from_kafka(settings):
        wait_until(lambda: slack.attempts)
        kafka_server.stop(signal.SIGKILL)
        release.set()
        kafka_server.start()
        publish(settings, alert(2))
        wait_until(lambda: slack.times_sent(2), seconds=120)
    assert slack.times_sent(1) == 1
