"""When to alert, and where to."""

from hotvent.config.values import Section


class AlertSettings(Section, frozen=True):
    """When to alert, and where to."""
