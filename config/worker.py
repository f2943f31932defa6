"""A worker process."""

from typing import Annotated

from msgspec import Meta

from hotvent.config.values import MINUTE, Duration, Section


class WorkerSettings(Section, frozen=True):
    """A worker process."""

    host: str = "127.0.0.1"
    """The address of `/livez`, `/readyz` and `/metrics`."""
    port: Annotated[int, Meta(ge=0, le=65535)] = 0
    """Their port. 0 picks a free one, which the first log line names."""
    checkpoint_every: Duration = Duration(30)
    """The least time between two checkpoints, unless 128 MiB of rows come sooner. A crash repeats
    the work done since the last."""
    session_timeout: Duration = Duration(10)
    """How long the broker waits for a silent worker before it hands its partitions on. Brokers
    accept 6s to 30m, unless they are set otherwise."""
    stall_timeout: Duration = Duration(2 * MINUTE)
    """How long a worker may make no progress, with the broker in reach, before it exits."""

    def __post_init__(self) -> None:
        if min(self.session_timeout, self.stall_timeout) < 3:
            raise ValueError("session_timeout and stall_timeout must be at least 3s")
