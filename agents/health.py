"""`/livez`, `/readyz` and `/metrics`, served from threads that a stuck event loop cannot stop."""

import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from prometheus_client import CONTENT_TYPE_LATEST, REGISTRY, generate_latest

from hotvent.agents.metrics import Standing
from hotvent.agents.progress import ProgressFollower
from hotvent.agents.vitals import Vitals
from hotvent.config.errors import HotventError
from hotvent.config.settings import Settings
from hotvent.streams.kafka.topics import Topics


def serve_health(settings: Settings, vitals: Vitals, progress: ProgressFollower) -> str:
    """Start the server, and return its address."""

    class Handler(BaseHTTPRequestHandler):
        timeout = 10

        def do_GET(self) -> None:
            match self.path.partition("?")[0]:
                case "/livez":
                    self._checks({"progress": not vitals.stuck()})
                case "/readyz":
                    self._checks(vitals.readiness())
                case "/metrics":
                    self._reply(HTTPStatus.OK, generate_latest(), CONTENT_TYPE_LATEST)
                case _:
                    self._reply(HTTPStatus.NOT_FOUND, b"try /livez, /readyz or /metrics\n")

        def log_message(self, *_: object) -> None:
            """Probes come too often to be logged."""

        def _checks(self, checks: dict[str, bool]) -> None:
            lines = [
                f"[+]{name} ok\n" if ok else f"[-]{name} failed\n" for name, ok in checks.items()
            ]
            status = HTTPStatus.OK if all(checks.values()) else HTTPStatus.SERVICE_UNAVAILABLE
            self._reply(status, "".join(lines).encode())

        def _reply(self, status: HTTPStatus, body: bytes, kind: str = "text/plain") -> None:
            self.send_response(status)
            self.send_header("Content-Type", kind)
            self.end_headers()
            self.wfile.write(body)

    host, port = settings.worker.host, settings.worker.port
    try:
        server = ThreadingHTTPServer((host, port), Handler)
    except OSError as error:
        raise HotventError(
            f"cannot listen on {host}:{port}: {error.strerror}; change worker.host or worker.port"
        ) from None
    REGISTRY.register(Standing(vitals, progress, Topics(settings)))
    threading.Thread(target=server.serve_forever, args=[60], daemon=True).start()
    return f"http://{host}:{server.server_port}"
