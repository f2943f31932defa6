"""Every page in the system's Firefox. Playwright cannot drive it, so this speaks WebDriver BiDi."""

import json
import os
import re
import shutil
import subprocess
from itertools import count

import aiohttp
import pytest

from tests.web import story
from tests.web.made import at, eventually, publish, tick

PREFERENCES = {"network.dns.disabled": True, "intl.accept_languages": "zh-CN"}


class Tab:
    def __init__(self, socket, call):
        self.socket, self.call, self.ids, self.errors = socket, call, count(), []
        self.send("session.new", capabilities={})
        self.id = self.send("browsingContext.create", type="tab")["context"]
        self.send("session.subscribe", events=["log.entryAdded"], contexts=[self.id])

    def send(self, method, **params):
        self.call(self.socket.send_json({"id": next(self.ids), "method": method, "params": params}))
        while (answer := self.call(self.socket.receive_json(timeout=60)))["type"] == "event":
            if answer["params"]["level"] == "error":
                self.errors.append(answer["params"]["text"])
        assert answer["type"] == "success", answer
        return answer["result"]

    def run(self, script):
        target = {"context": self.id}
        answer = self.send("script.evaluate", expression=script, target=target, awaitPromise=True)
        return answer["result"].get("value")

    def shows(self, selector, text):
        script = f"document.querySelector({json.dumps(selector)})?.textContent ?? ''"
        eventually(lambda: text in self.run(script))


@pytest.fixture
def tab(story_server, tmp_path):
    if not (firefox := shutil.which("firefox-esr")):
        pytest.skip("not installed: firefox-esr")
    lines = (f"user_pref({json.dumps(list(pair))[1:-1]});\n" for pair in PREFERENCES.items())
    (tmp_path / "user.js").write_text("".join(lines))
    command = [firefox, "--headless", "--profile", tmp_path, "--remote-debugging-port", "0"]
    env, call = os.environ | {"HOME": str(tmp_path)}, story_server.background.call

    async def connect(address):
        session = aiohttp.ClientSession()
        return session, await session.ws_connect(f"{address}/session")

    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(filter(None, (re.search(r"ws://\S+", line) for line in process.stderr)))
            session, socket = call(connect(address[0]))
            yield Tab(socket, call)
            call(session.close())
        finally:
            process.terminate()


def test_every_page_is_drawn_and_follows_the_feed(story_server, tab):
    tab.send("browsingContext.navigate", context=tab.id, url=story_server.url, wait="complete")
    for fragment, selector, text in [
        ("/topic/id-大桥", "#articles", story.REOPENED.title),
        ("/term/货轮?at=2026-03-02T03:00:00+08:00", ".title", "截至 3月2日 03:00"),
        ("/watchlist/航运", "#articles", story.RESCUE.title),
        ("/search/maersk", "mark", "Maersk"),
        ("/alerts", ".log", story.FIRST.title),
        ("/cloud", ".cloud", "地铁"),
        ("/", ".terms", "地铁"),
    ]:
        tab.run(f"location.hash = {json.dumps(fragment)}")
        tab.shows(selector, text)
    publish(story_server, tick(at(57), "山火"))
    tab.shows(".terms", "山火")
    tab.run("document.querySelector('.when button').click()")
    tab.shows("h1 time", "05:00")
    tab.run("history.back()")
    tab.shows(".terms", "山火")
    assert not tab.errors
