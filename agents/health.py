"""`/livez`, `/readyz` and `/metrics`, served from threads that a stuck event loop cannot stop."""

import threading
import time
from collections.abc import Iterator
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from prometheus_client import CONTENT_TYPE_LATEST, REGISTRY, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from hotvent.agents.app import Agents
from hotvent.agents.watchdog import Watchdog
from hotvent.config.errors import HotventError
from hotvent.config.settings import Settings

_TEXT = "text/plain"


class Health(Collector):
    """Reports on the `agents`, which are None until the topics are ready. It changes nothing."""

    def __init__(self, settings: Settings, watchdog: Watchdog) -> None:
        self._settings, self._watchdog = settings, watchdog
        self.agents: Agents | None = None

    def readiness(self) -> dict[str, bool]:
        if not (agents := self.agents):
            return {"kafka": False, "redis": True, "state": False}
        restoring = any(task.restoring for task in list(agents.tasks.values()))
        return {
            "kafka": agents.progress.reachable,
            "redis": agents.redis.reachable,
            "state": not (agents.rebalancing or restoring),
        }

    def collect(self) -> Iterator[Metric]:
        if not (agents := self.agents):
            return
        progress, tasks, now = agents.progress.latest, agents.tasks.copy(), time.time()
        lag = GaugeMetricFamily("hotvent_lag_records", "To be read.", labels=["topic", "partition"])
        for position in list(agents.positions):
            lag.add_metric([*map(str, position.partition)], max(0, position.end - position.offset))
        age = GaugeMetricFamily("hotvent_watermark_age_seconds", "Since the clock's time.")
        if progress.closed:
            age.add_metric([], now - progress.closed)
        rows = CounterMetricFamily("hotvent_rows", "What became of rows.", labels=["outcome"])
        for outcome, count in progress.tally.items() if 0 in tasks else ():
            rows.add_metric([outcome], count)
        name = "hotvent_channel_watermark_age_seconds"
        ages = GaugeMetricFamily(name, "Since a channel's time.", labels=["channel"])
        name = "hotvent_channel_articles"
        articles = CounterMetricFamily(name, "The articles of a channel.", labels=["channel"])
        for number, task in tasks.items():
            if number and (ranker := task.ranker) and ranker.position.closed:
                ages.add_metric([task.channel], now - ranker.position.closed)
                articles.add_metric([task.channel], ranker.detector.tally.articles)
        yield from (family for family in (lag, age, rows, ages, articles) if family.samples)

    def serve(self) -> str:
        """Start the server, and return its address."""
        answer, host, port = self._answer, self._settings.worker.host, self._settings.worker.port

        class Handler(BaseHTTPRequestHandler):
            timeout = 10

            def do_GET(self) -> None:
                status, kind, body = answer(self.path.partition("?")[0])
                self.send_response(status)
                self.send_header("Content-Type", kind)
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_: object) -> None:
                """Probes come too often to be logged."""

        try:
            server = ThreadingHTTPServer((host, port), Handler)
        except OSError as error:
            raise HotventError(
                f"cannot listen on {host}:{port}: {error.strerror}; "
                "change worker.host or worker.port"
            ) from None
        REGISTRY.register(self)
        threading.Thread(target=server.serve_forever, args=[60], daemon=True).start()
        return f"http://{host}:{server.server_port}"

    def _answer(self, path: str) -> tuple[HTTPStatus, str, bytes]:
        if path == "/metrics":
            return HTTPStatus.OK, CONTENT_TYPE_LATEST, generate_latest()
        if path not in ("/livez", "/readyz"):
            return HTTPStatus.NOT_FOUND, _TEXT, b"try /livez, /readyz or /metrics\n"
        checks = self.readiness() if path == "/readyz" else {"progress": not self._watchdog.stuck()}
        lines = [f"[+]{name} ok\n" if ok else f"[-]{name} failed\n" for name, ok in checks.items()]
        status = HTTPStatus.OK if all(checks.values()) else HTTPStatus.SERVICE_UNAVAILABLE
        return status, _TEXT, "".join(lines).encode()
