"""Local stand-ins for the five services, which check signatures and sizes as those do."""

import base64
import hashlib
import hmac
import json
import threading
import time
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from hotvent.analysis.snapshots import Alert, Sentence
from hotvent.config.loading import load_settings

KINDS = ["feishu", "dingtalk", "wecom", "slack", "standard"]
SECRETS = {
    "feishu": "demo",
    "dingtalk": "SECdemo",
    "standard": "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw",
}
TOKEN = "token-in-the-address"


def alert(number=1, **fields):
    link = Sentence(id="a", text="货轮撞桥", source="澜川日报", url="https://example.org/a?b=1&c=2")
    usual = {
        "id": f"{number:016x}",
        "at": datetime.now(UTC),
        "topic_id": "t",
        "kind": "burst",
        "label": f"headline {number}.",
        "terms": ["白鹭大桥"],
        "article_count": 5,
        "links": [link],
    }
    return Alert(**usual | fields)


def settings_for(*destinations, **overrides):
    named = {f"alerts.{name}": value for name, value in overrides.items()}
    return load_settings(overrides={"alerts.destinations": list(destinations), **named})


def as_variable(*tables):
    """Return tables as a TOML list, for the environment."""
    inline = (", ".join(f"{key} = {value!r}" for key, value in each.items()) for each in tables)
    return "[" + ", ".join("{" + each + "}" for each in inline) + "]"


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def _mac(key, message):
    return base64.b64encode(hmac.new(key, message, hashlib.sha256).digest()).decode()


class Receiver(ThreadingHTTPServer):
    """Keeps the text of each message it accepts. `interfere(body)` may answer in its place."""

    def __init__(self, kind):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.kind, self.secret = kind, SECRETS.get(kind, "")
        self.texts, self.attempts = [], []
        self.interfere = lambda body: None
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def destination(self, **fields):
        url = f"http://127.0.0.1:{self.server_port}/hook?key={TOKEN}"
        usual = {"name": self.kind, "kind": self.kind, "url": url, "secret": self.secret}
        return usual | {"per_minute": 6000} | fields

    def times_sent(self, number):
        return sum(text.count(f"headline {number}.") for text in self.texts)

    def answer(self, path, headers, body):
        self.attempts.append((headers, body))
        query = {name: value for name, (value,) in parse_qs(urlsplit(path).query).items()}
        if query.get("key") != TOKEN or headers.get_content_type() != "application/json":
            return 404, "no such hook"
        return self.interfere(body.decode()) or getattr(self, f"_{self.kind}")(query, headers, body)

    def _accept(self, text, *answer):
        self.texts.append(text)
        return answer

    def _feishu(self, query, headers, body):
        message = json.loads(body)
        signed = message.get("sign") == _mac(
            f"{message.get('timestamp')}\n{self.secret}".encode(), b""
        )
        if not signed or abs(int(message["timestamp"]) - time.time()) > 3600:
            return 200, '{"code": 19021, "msg": "sign match fail"}'
        if len(body) > 20_000 or message["msg_type"] != "text":
            return 200, '{"code": 9499}'
        return self._accept(message["content"]["text"], 200, '{"code": 0, "StatusCode": 0}')

    def _dingtalk(self, query, headers, body):
        signed = query.get("sign") == _mac(
            self.secret.encode(), f"{query.get('timestamp')}\n{self.secret}".encode()
        )
        if not signed or abs(int(query["timestamp"]) / 1000 - time.time()) > 3600:
            return 200, '{"errcode": 310000}'
        if len(body) > 20_000:
            return 200, '{"errcode": 460101}'
        return self._accept(json.loads(body)["text"]["content"], 200, '{"errcode": 0}')

    def _wecom(self, query, headers, body):
        text = json.loads(body)["text"]["content"]
        if len(text.encode()) > 2048:
            return 200, '{"errcode": 40058}'
        return self._accept(text, 200, '{"errcode": 0, "errmsg": "ok"}')

    def _slack(self, query, headers, body):
        return self._accept(json.loads(body)["text"], 200, "ok")

    def _standard(self, query, headers, body):
        signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + body
        expected = "v1," + _mac(base64.b64decode(self.secret.removeprefix("whsec_")), signed)
        fresh = abs(int(headers["webhook-timestamp"]) - time.time()) < 300
        if not fresh or expected not in headers["webhook-signature"].split():
            return 401, "bad signature"
        data = json.loads(body)["data"]
        return self._accept(data.get("label") or data["text"], 204, "")


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        status, text, *headers = self.server.answer(self.path, self.headers, body)
        self.send_response(status)
        for name, value in [*headers, ("Content-Length", len(text.encode()))]:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *arguments):
        pass
