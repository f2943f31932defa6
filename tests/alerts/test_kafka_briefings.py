import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta

from hotvent.config.alerts import Watchlist
from hotvent.delivery.kafka import KafkaTicks, _briefed, dispatching_from_kafka
from hotvent.history.temporary import fill_index, history_of
from hotvent.reports.briefing import read_briefing
from hotvent.streams.kafka.assignments import assignments_end
from hotvent.streams.kafka.clients import producer
from hotvent.streams.kafka.history import closing_record, tick_records, withdraw
from hotvent.streams.kafka.messages import Stamp
from hotvent.streams.kafka.topics import Topics, ensure_topics
from tests.alerts.receivers import alert, wait_until
from tests.alerts.test_kafka_delivery import PROCESS, place_of, publish
from tests.web.made import article, listing, minutes_ago, tick, topic_of


def publish_ticks(settings, *ticks):
    """Each is stamped with its own time, as if it had been published live."""
    topics = Topics(settings)
    ensure_topics(settings, [*topics.outputs, topics.ticks])
    with producer(settings) as client:

        def write(record, at):
            topic, key, value, headers, *_ = record
            stamp = int(1000 * at.timestamp())
            client.send(topic, value, key, list(headers), timestamp_ms=stamp).get(60)

        for one in ticks:
            stamp = Stamp(one.at, 3600, {})
            for record in tick_records(topics, one, stamp):
                write(record, one.at)
            write(closing_record(topics, one, stamp, assignments_end(settings)), one.at)


def test_of_several_processes_one_sends_the_briefing_and_none_repeats_it(
    mail_server,
    configure,
    services_env,
):
    server, due = mail_server(), minutes_ago(5)
    settings = configure(server.destination(briefings=[f"{due:%H:%M}"], timezone="UTC"))
    group = f"{settings.kafka.topic_prefix}.webhooks.mail"
    env = services_env | {"SSL_CERT_FILE": os.environ["SSL_CERT_FILE"]}
    publish_ticks(settings, tick(due, "大桥"))

    def start():
        return subprocess.Popen([sys.executable, "-c", PROCESS], env=env, stdin=subprocess.PIPE)

    with start() as first, start() as second:
        wait_until(lambda: server.mails and _briefed(settings, group) == due.timestamp())
        publish(settings, alert(1))
        wait_until(lambda: place_of(settings, "mail") == 1)
    assert first.returncode == second.returncode == 0
    assert _briefed(settings, group) == due.timestamp()  # the alert's commit has kept it
    with dispatching_from_kafka(settings):
        publish(settings, alert(2))
        wait_until(lambda: place_of(settings, "mail") == 2)
    assert ["简报" in mail["Subject"] for mail in server.mails] == [True, False, False]


def test_the_newest_ticks_give_the_briefing_of_the_whole_history(configure):
    settings, now = configure(), datetime.now(UTC).replace(minute=0, second=0, microsecond=0)
    times = [now - timedelta(hours=back) for back in (100, 60, 49, 24, 0)]
    articles = [article(f"a{at:%j%H}", at - timedelta(minutes=9), "大桥", "t") for at in times]
    ticks = [
        listing(
            at,
            topic_of(
                "t", [one], times[0], first_reported_at=articles[0].published_at, total_articles=n
            ),
            articles=[one],
        )
        for n, (at, one) in enumerate(zip(times, articles, strict=True), 1)
    ]
    publish_ticks(settings, *ticks)
    withdraw(settings, [times[1].isoformat().encode()])  # thinning writes after the last tick
    published, last = KafkaTicks(settings), int(now.timestamp())
    assert published.last_tick("all") == last

    def told(history):
        briefing = read_briefing(history, last, [Watchlist("w", ("大桥",))])
        (entry,) = briefing.entries
        return entry.topic, entry.change, entry.total, entry.first_reported_at, briefing.watchlists

    with (
        published.history("all", last - 50 * 3600, True) as recent,
        history_of(ticks, 100) as whole,
    ):
        fill_index(whole)
        assert recent.span()[0] == times[2] and told(recent) == told(whole)
