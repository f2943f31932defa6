"""From a file of articles to a chat room, through the two commands that deliver."""

import json
import subprocess
import sys
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import pytest

from hotvent import sample
from tests.alerts.receivers import TOKEN, as_variable, wait_until

NOW_IN_THE_SAMPLE = datetime.fromisoformat("2026-06-16T23:00+08:00")
HOTVENT = [sys.executable, "-m", "hotvent"]


@pytest.fixture
def news(tmp_path):
    """Four days of the sample, moved so that a porpoise has just run aground."""
    shift, lines = datetime.now(UTC) - NOW_IN_THE_SAMPLE, []
    for row in map(json.loads, sample.PATH.read_text(encoding="utf-8").splitlines()):
        if "published_at" in row:
            at = datetime.fromisoformat(row["published_at"])
            if timedelta(0) < NOW_IN_THE_SAMPLE - at < timedelta(days=4):
                lines.append(json.dumps(row | {"published_at": (at + shift).isoformat()}))
    (tmp_path / "news.jsonl").write_text("\n".join(lines))
    return tmp_path / "news.jsonl"


def variables(service):
    return {
        "HOTVENT_EVERY": "10m",
        "HOTVENT_ALERTS__WATCHLISTS": as_variable({"name": "w", "words": ["江豚", "星驰"]}),
        "HOTVENT_ALERTS__DESTINATIONS": as_variable(service.destination(kinds=["watch"])),
    }


@contextmanager
def killed_afterwards(log, env, *arguments):
    with log.open("a") as out:
        process = subprocess.Popen([*HOTVENT, *arguments], env=env, stdout=out, stderr=out)
    try:
        yield
    finally:
        process.kill()
        process.wait()


def test_run_keeps_an_alert_for_a_dead_room_through_a_kill(receiver, news, tmp_path):
    feishu, log = receiver("feishu"), tmp_path / "log"
    env = variables(feishu) | {"HOTVENT_STATE_DIR": str(tmp_path / "state")}
    feishu.interfere = lambda body: (503, "")
    with killed_afterwards(log, env, "run", news, "--port", "0"):
        wait_until(lambda: "HTTP 503" in log.read_text())
    feishu.interfere = lambda body: None
    with killed_afterwards(log, env, "run", news, "--port", "0"):
        wait_until(lambda: feishu.texts)
    (text,) = feishu.texts
    assert text.count("【Hotvent 关注】") == 1 and "江豚" in text  # the recall is history
    assert TOKEN not in log.read_text()


def test_a_worker_sends_the_news_and_not_the_history(receiver, news, services_env, tmp_path):
    dingtalk = receiver("dingtalk")
    env = services_env | variables(dingtalk)
    with killed_afterwards(tmp_path / "log", env, "worker"):
        subprocess.run([*HOTVENT, "send", news, "--wait"], env=env, check=True, timeout=240)
        wait_until(lambda: dingtalk.texts)
    (text,) = dingtalk.texts
    assert text.count("【Hotvent 关注】") == 1 and "江豚" in text
