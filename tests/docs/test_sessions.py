"""The examples that need servers, typed line by line, with local ones in place of those named."""

import doctest
import os
import re
import select
import signal
import subprocess
from contextlib import contextmanager, suppress
from email.utils import formatdate

import pytest

from hotvent import sample
from scripts.cluster import HOTVENT, eventually
from tests.docs.manual import ROOT, blocks, each_block
from tests.web.made import request

ON_KAFKA = r"hotvent (worker|send|poll|record|rebuild|status|check --topic|serve$)"
ENDLESS = r"hotvent (run|serve|tail)|curl .*--no-buffer"
FEED = f"""<rss version="2.0"><channel><title>澜川日报</title><item><title>白鹭大桥封闭</title>
<guid>1</guid><pubDate>{formatdate()}</pubDate></item></channel></rss>"""


def lines_without_kafka():
    lines = {
        line: None
        for block in blocks("console")
        if block.page not in ("kafka.md", "operations.md")
        for line in block.commands()
        if line.startswith(("hotvent ", "curl ")) and not re.match(ON_KAFKA, line)
    }
    return list(lines)


@contextmanager
def started(line, **env):
    """Start a shell line, and interrupt it afterwards as a reader would."""
    command = ["bash", "-c", f"exec {line}"]
    with subprocess.Popen(command, env=os.environ | env, stdout=subprocess.PIPE) as process:
        try:
            yield process
            process.send_signal(signal.SIGTERM)
            process.communicate(timeout=90)
        finally:
            process.kill()


def first_line(process):
    assert select.select([process.stdout], [], [], 120)[0], "it printed nothing"
    return process.stdout.readline().decode(errors="replace")


def address_when_ready(process):
    address = re.search(r"http://127\.0\.0\.1:\d+", first_line(process))[0]
    eventually(lambda: request(address, "/readyz").status == 200)
    return address


def enter(line, **env):
    """Run a line to its end or, if it has none, until it shows that it works."""
    assert set(re.findall(r"https?://([^:/]+)", line)) <= {"127.0.0.1"}, "it needs a stand-in"
    line = line.replace("curl ", "curl --fail ")
    if not re.match(ENDLESS, line):
        subprocess.run(["bash", "-c", line], env=os.environ | env, check=True, timeout=240)
        return
    with started(line, **env) as process:
        serves = line.startswith(("hotvent run", "hotvent serve"))
        assert address_when_ready(process) if serves else first_line(process)
        assert process.poll() is None


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    out = tmp_path_factory.mktemp("out")
    subprocess.run([*HOTVENT, "replay", sample.PATH, "--every", "6h", "--out", out], check=True)
    return out


@pytest.fixture(scope="module")
def dashboard(results):
    with started(f"{' '.join(HOTVENT)} serve --from {results} --port 0") as process:
        yield address_when_ready(process)


@pytest.fixture
def desk(scratch, site, results, monkeypatch):
    """The files that the examples speak of, and a web site for their feed and their chat room."""
    site.pages = {"/rss": FEED, "/hook": '{"code": 0}'}
    handler = site.RequestHandlerClass
    monkeypatch.setattr(handler, "do_POST", handler.do_GET, raising=False)
    files = {
        "feeds.opml": f'<opml><body><outline xmlUrl="{site.url("/rss")}"/></body></opml>',
        "news.csv": f'title,published_at\n环湖线开通,"{formatdate()}"\n',
        "hotvent.toml": "[[alerts.destinations]]\n"
        f'name = "desk"\nkind = "feishu"\nurl = "{site.url("/hook")}"',
    }
    for name, text in files.items():
        (scratch / name).write_text(text, encoding="utf-8")
    (scratch / "out").symlink_to(results)


@pytest.mark.parametrize("line", lines_without_kafka())
def test_a_command_works(line, desk, site, dashboard):
    line = re.sub(r"http://(127\.0\.0\.1|HOST):8421", dashboard, line)
    line = line.replace("https://example.org", site.url("")).replace("0.0.0.0", "127.0.0.1")
    port = dashboard.rpartition(":")[2] if line.startswith("hotvent tail") else "0"
    enter(line, HOTVENT_WEB__PORT=port)


@each_block("pycon")
def test_a_python_session_works(block, dashboard):
    def interrupt(*_):
        """Printing marks a loop that would never end."""
        raise InterruptedError

    names = {"print": interrupt}
    examples = doctest.DocTestParser().get_examples(block.text)
    with suppress(InterruptedError):
        for example in examples:
            exec(example.source.replace("http://127.0.0.1:8421", dashboard), names)
    assert example is examples[-1]


def test_the_kafka_quick_start_and_a_recording_work(scratch, services_env):
    wanted = ("scripts/services up", "hotvent record --inputs")
    session = [
        line
        for block in blocks("console")
        if block.page == "kafka.md" and any(mark in block.text for mark in wanted)
        for line in block.commands()
        if line.startswith("hotvent ")
    ]
    (scratch / "app").symlink_to(ROOT / "app")
    env, (worker, *lines) = services_env | {"HOTVENT_WEB__PORT": "0"}, session
    with started(worker.removesuffix("&"), **env):
        for line in lines:
            enter(line, **env)
    published, again = (scratch / folder / "hot-terms.jsonl" for folder in ("out", "again"))
    assert published.read_bytes() == again.read_bytes() != b""
