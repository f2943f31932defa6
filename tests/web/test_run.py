import json
import sqlite3
import threading
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice

import pytest

from hotvent import sample
from hotvent.client import Client
from hotvent.config.loading import load_settings
from hotvent.embedded import engine
from hotvent.embedded.files import Files
from hotvent.web.server import serving
from tests.alerts.receivers import Receiver
from tests.web.made import at, eventually, without_articles

QUICK = ("--every", "1s", "--set", "lateness=0")
LINES = sample.PATH.read_bytes().splitlines(keepends=True)
SUBJECTS = ["救援", "交通", "油污", "桥墩", "调查", "船员", "航道", "赔偿"]


def article(number, when):
    return {
        "id": f"n{number}",
        "title": f"货轮撞上白鹭大桥 {SUBJECTS[number]}最新进展",
        "text": f"货轮撞上白鹭大桥。{SUBJECTS[number] * 3}的第{number}份通报。",
        "source": f"报社{number}",
        "published_at": when.isoformat(),
    }


def append(path, *rows):
    with path.open("a", encoding="utf-8") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)


def ago(**duration):
    return datetime.now(UTC) - timedelta(**duration)


def articles_reach(process, count):
    """Wait for a snapshot of at least so many articles, and return its count."""
    return next(t.terms.articles for t in process.client.ticks() if t.terms.articles >= count)


def all_ticks(client):
    return list(islice(client.ticks(after=at()), len(client.hours())))


class Crash(Exception):
    pass


def test_crashes_between_commits_change_nothing(tmp_path, monkeypatch, sample_ticks):
    settings = load_settings(overrides={"every": "6h", "web.port": 0})
    seen = []

    def submit(alerts):
        seen.append(alerts)
        # It commits after two ticks in five, and crashes with two ticks uncommitted.
        monkeypatch.setattr(engine, "_COMMIT_SECONDS", -1 if len(seen) % 5 in (1, 2) else 1e9)
        if len(seen) % 25 == 0:
            raise Crash

    ticks = None
    while not ticks:
        with suppress(Crash), serving(settings, tmp_path) as server:
            files = Files([sample.PATH], settings, engine.Engine(settings, server, submit))
            files.play()
            server.run_pending()
            ticks = all_ticks(Client(server.url))
    assert len(seen) > len(sample_ticks)
    assert ticks == without_articles(sample_ticks)


def test_killed_and_given_a_longer_file_it_publishes_what_one_replay_does(
    hotvent, tmp_path, sample_ticks
):
    path, command = tmp_path / "news.jsonl", ("run", "news.jsonl", "--every", "6h")
    cut = next(n for n, line in enumerate(LINES) if b'"2026-06-09T' in line)
    path.write_bytes(b"".join(LINES[:cut]))
    hotvent(*command).ready().stop()
    path.write_bytes(b"".join(LINES))
    last = hotvent(*command).ready()
    assert all_ticks(last.client) == without_articles(sample_ticks)
    assert last.client.status().mode == "archive"
    assert sum(last.client.term("企业").standing.term.counts) > 0
    last.terminate()
    assert (last.wait(60), last.stderr.read()) == (0, "")

    append(path, article(0, datetime.fromisoformat("2026-05-30T00:00+08:00")))
    again = hotvent(*command).ready()
    again.stop()
    assert again.stderr.read().count("is older than the stored windows") == 1


def test_a_live_file_is_followed_and_ticks_by_the_wall_clock(hotvent, tmp_path):
    path = tmp_path / "live.jsonl"
    append(path, article(0, ago(minutes=5)), article(1, ago(minutes=4)))
    process = hotvent("run", path, *QUICK).ready()
    assert articles_reach(process, 2) == 2
    assert (process.client.status().mode, process.client.status().stale) == ("live", False)
    late, soon, far = ago(hours=3), ago(hours=-2), ago(days=-3)
    append(path, article(2, late), article(3, soon), article(4, far), {"title": "no date"})
    assert articles_reach(process, 4) == 4
    assert process.client.terms().at <= datetime.now(UTC)
    process.kill()
    errors = process.communicate()[1]
    assert "n4" in errors
    assert "live.jsonl:6" in errors

    append(path, article(5, ago(seconds=1)))
    assert articles_reach(hotvent("run", path, *QUICK).ready(), 5) == 5


def test_a_file_that_never_rests_is_read_and_its_unfinished_row_is_not(hotvent, tmp_path):
    path, done = tmp_path / "crawl.csv", threading.Event()
    path.write_text(f"published_at,text\n{ago(minutes=5).isoformat()},白鹭大桥封闭")
    process, rows = hotvent("run", path, *QUICK).ready(), [1]

    def crawl():
        with path.open("a", buffering=1) as file:
            while not done.wait(0.05):
                file.write(
                    f"{'。' * (len(rows) > 1)}\n{ago(minutes=1).isoformat()},第{len(rows)}号"
                )
                rows.append(1)

    (crawler := threading.Thread(target=crawl)).start()
    try:
        eventually(lambda: process.client.terms().articles > 10)
    finally:
        done.set()
        crawler.join()
    assert articles_reach(process, len(rows)) == len(rows)


@pytest.fixture
def site(tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def write_feed(path, numbers):
    rows = [article(number, ago(minutes=10 - number)) for number in numbers]
    items = [
        {"id": row["id"], "title": row["title"], "content_text": row["text"]}
        | {"date_published": row["published_at"]}
        for row in rows
    ]
    feed = {"version": "https://jsonfeed.org/version/1.1", "title": path.stem, "items": items}
    path.write_text(json.dumps(feed))


def test_feeds_survive_a_kill_and_a_broken_one_is_shown(hotvent, tmp_path, site):
    write_feed(tmp_path / "a.json", range(3))
    process = hotvent("run", f"{site}/a.json", f"{site}/gone.xml?key=secret", *QUICK).ready()
    assert articles_reach(process, 3) == 3
    (problem,) = process.client.status().problems
    assert "404" in problem
    assert "secret" not in problem
    assert not process.client.status().no_input
    process.stop()

    write_feed(tmp_path / "b.json", [3])
    again = hotvent("run", f"{site}/a.json", f"{site}/b.json", *QUICK).ready()
    assert articles_reach(again, 4) == 4


def test_failing_feeds_go_by_their_titles_and_together_mean_no_input(hotvent, tmp_path, site):
    write_feed(tmp_path / "港湾日报.json", [1])
    (tmp_path / "港湾日报.json").rename(tmp_path / "a.json")
    (tmp_path / "feeds.opml").write_text(
        f'<opml><outline text="江城晚报" xmlUrl="{site}/gone.xml"/></opml>', "utf-8"
    )
    command = "run", f"{site}/a.json", "feeds.opml", "--set", "feeds.interval=1s"
    client = hotvent(*command).ready().client
    (tmp_path / "a.json").write_text("<html>请登录</html>", "utf-8")
    eventually(lambda: client.status().no_input)
    own, listed = client.status().failures
    assert (own.name, own.kind) == ("港湾日报", "unreadable")
    assert (listed.name, listed.kind) == ("江城晚报", "http")
    assert ago(minutes=5) < listed.since <= own.since < own.next_try


def test_refused_items_are_shown_until_they_are_mended(hotvent, tmp_path, site):
    items = [{"id": n, "title": "白鹭大桥封闭", "date_published": "刚刚"} for n in "12"]
    (tmp_path / "a.json").write_text(json.dumps({"items": items}))
    client = hotvent("run", f"{site}/a.json", "--set", "feeds.interval=1s").ready().client
    (problem,) = eventually(lambda: client.status().problems)
    assert problem.startswith(f"{site}/a.json: 2 of its 2 items cannot be used: ")
    assert "'刚刚' is not a date" in problem
    assert client.status().no_input
    write_feed(tmp_path / "a.json", [1])
    eventually(lambda: not client.status().problems)


def test_recent_alerts_reach_the_chat_and_a_backfill_does_not(hotvent, tmp_path):
    shift = ago(hours=2) - datetime.fromisoformat("2026-06-17T00:00+08:00")
    rows = [json.loads(line) for line in LINES if b"published_at" in line][-250:]
    for row in rows:
        row["published_at"] = (datetime.fromisoformat(row["published_at"]) + shift).isoformat()
    append(tmp_path / "news.jsonl", *rows)
    with Receiver("slack") as chat:
        url = chat.destination()["url"]
        (tmp_path / "hotvent.toml").write_text(
            'every = "1h"\nalerts.backfill_after = "20h"\n'
            f'alerts.destinations = [{{name = "desk", kind = "slack", url = "{url}"}}]'
        )
        alerts = hotvent("run", "news.jsonl", "--config", "hotvent.toml").ready().client.alerts()
        eventually(lambda: alerts[0].label in "".join(chat.texts))
        chat.shutdown()
    assert alerts[-1].at < ago(hours=21)
    assert alerts[-1].label not in "".join(chat.texts)


def test_an_alert_that_waits_for_its_chat_loses_what_is_withdrawn(hotvent, tmp_path):
    rows = [json.loads(line) for line in LINES if b"published_at" in line]
    append(tmp_path / "news.jsonl", *rows)
    with Receiver("slack") as chat:
        chat.interfere = lambda body: (503, "")
        (tmp_path / "hotvent.toml").write_text(
            'every = "1d"\nalerts.backfill_after = "36500d"\nalerts.destinations = '
            f'[{{name = "desk", kind = "slack", url = "{chat.destination()["url"]}"}}]'
        )
        command = "run", "news.jsonl", "--config", "hotvent.toml"
        process = hotvent(*command).ready()
        gone, kept = process.client.alerts()[-1].links[:2]
        append(tmp_path / "news.jsonl", {"id": gone.id, "withdrawn_at": "2026-06-17T01:00+08:00"})
        eventually(lambda: gone not in process.client.alerts()[-1].links)
        process.stop()
        chat.interfere = lambda body: None
        hotvent(*command)
        eventually(lambda: kept.url in "".join(chat.texts))
        chat.shutdown()
    assert gone.url not in "".join(chat.texts)


def test_a_state_folder_serves_one_process_and_one_meaning(hotvent, tmp_path):
    append(tmp_path / "old.jsonl", article(0, at(1)))
    first = hotvent("run", "old.jsonl").ready()
    assert "another Hotvent process" in hotvent("run", "old.jsonl").failure()
    first.stop()
    refusal = hotvent("run", "old.jsonl", "--set", "method=paper").failure()
    assert "method=hotvent" in refusal
    assert "delete .hotvent/run" in refusal
    with closing(sqlite3.connect(tmp_path / ".hotvent/run/history.sqlite")) as database:
        assert database.execute("SELECT count(*) FROM ticks").fetchone() == (1,)


def test_a_missing_file_is_one_line(hotvent):
    assert "nothing.csv" in hotvent("run", "nothing.csv").failure()


def test_a_file_of_a_few_days_ago_keeps_its_last_list_until_news_comes(hotvent, tmp_path):
    append(tmp_path / "news.jsonl", *(article(number, ago(days=3)) for number in range(6)))
    process = hotvent("run", "news.jsonl", *QUICK).ready()
    assert process.client.status().mode == "archive"
    assert process.client.terms().articles == 6
    append(tmp_path / "news.jsonl", article(7, ago(seconds=5)))
    eventually(lambda: process.client.status().mode == "live")


def test_corrections_are_taken_up_when_the_file_changes_and_a_broken_file_changes_nothing(
    hotvent, tmp_path
):
    append(tmp_path / "news.jsonl", *(article(n, ago(minutes=9 - n)) for n in range(8)))
    file = tmp_path / "hotvent.toml"
    file.write_text("")
    process = hotvent("run", "news.jsonl", "--config", file, *QUICK).ready()
    (topic,) = eventually(lambda: process.client.topics().topics)

    file.write_text('[corrections]\nblock_stories = ["货轮"]', encoding="utf-8")
    eventually(lambda: not process.client.topics().topics)
    assert process.client.term("货轮").verdict.reason == "blocked"
    file.write_text("[corrections]\nblock_storys = []")
    assert "block_stories" in next(line for line in process.stderr if "passed over" in line)
    assert not process.client.topics().topics
    file.write_text('[corrections]\nignore_sources = ["报社0"]', encoding="utf-8")
    (back,) = eventually(lambda: process.client.topics().topics)
    assert (back.id, back.article_count) == (topic.id, 7)


def test_a_correction_shows_on_old_files_too(hotvent, tmp_path):
    append(tmp_path / "news.jsonl", *(article(n, at(0, n)) for n in range(8)))
    file = tmp_path / "hotvent.toml"
    file.write_text("")
    process = hotvent("run", "news.jsonl", env={"HOTVENT_CONFIG": str(file)}).ready()
    assert process.client.topics().topics
    file.write_text('[corrections]\nblock_stories = ["货轮"]', encoding="utf-8")
    eventually(lambda: not process.client.topics().topics)
