import os
import subprocess
import sys
import time

from hotvent.streams.decoding import Decoder
from hotvent.streams.kafka.publishing import publishing
from hotvent.streams.kafka.reading import peek
from hotvent.streams.kafka.topics import Topics
from tests.feeds.documents import item, rss


def test_poll_sends_each_article_once_and_check_shows_them(site, services_env, services_settings):
    def run(*arguments):
        command = [sys.executable, "-m", "hotvent", *arguments]
        return subprocess.run(
            command, env=os.environ | services_env, capture_output=True, text=True
        )

    topic = Topics(services_settings).articles
    site.pages["/a"] = rss(item("大桥"))
    assert run("poll", "--once", site.url("/a")).returncode == 0
    site.pages["/a"] = rss(item("大桥"), item("地铁"))
    assert run("poll", "--once", site.url("/a"), site.url("/missing")).returncode == 3
    assert run("poll", "--once", site.url("/missing")).returncode == 1
    messages, decoder = peek(services_settings, topic, 10), Decoder(services_settings)
    assert [decoder.decode(message.value).title for message in messages] == ["大桥", "地铁"]

    with publishing(services_settings) as publisher:
        publisher.write([(topic, b"old", None), (topic, None, b"\x00\x00\x00\x00\x01\x02")])
    result = run("check", "--topic", topic)
    assert result.returncode == 3
    assert "2 articles, 1 tombstone" in result.stdout
    assert "Avro" in result.stderr


def test_poll_keeps_going_until_it_is_told_to_stop(site, services_env):
    site.pages["/a"] = rss(item("大桥"))
    command = [
        sys.executable,
        "-m",
        "hotvent",
        "poll",
        site.url("/a"),
        "--set",
        "feeds.interval=1s",
    ]
    with subprocess.Popen(command, env=os.environ | services_env) as process:
        deadline = time.monotonic() + 120
        while len(site.requests) < 2 and process.poll() is None and time.monotonic() < deadline:
            time.sleep(0.1)
        process.terminate()
    assert (process.returncode, len(site.requests) >= 2) == (0, True)
