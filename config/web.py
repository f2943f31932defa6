"""The feed API and the dashboard."""

from typing import Annotated

from msgspec import Meta

from hotvent.config.values import Secret, Section


class WebSettings(Section, frozen=True):
    """The feed API and the dashboard."""

    host: str = "127.0.0.1"
    """The address to listen on. Any but loopback needs a token, `forwarded` or `public`."""
    port: Annotated[int, Meta(ge=0, le=65535)] = 8421
    """The port to listen on; 0 picks a free one."""
    token: Secret = Secret("")
    """What readers must show: a bearer token from programs, the password in a browser."""
    forwarded: bool = False
    """Whether `host` is reached only through a port forwarded from loopback, as in a container."""
    public: bool = False
    """Whether anyone may read, with no token."""

    @property
    def url(self) -> str:
        """Where this machine finds the dashboard."""
        host = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)
        return f"http://[{host}]:{self.port}/" if ":" in host else f"http://{host}:{self.port}/"
