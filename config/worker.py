"""A worker process."""

from hotvent.config.values import Section


class WorkerSettings(Section, frozen=True):
    """A worker process."""
