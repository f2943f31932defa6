"""The feed API and the dashboard."""

from hotvent.config.values import Section


class WebSettings(Section, frozen=True):
    """The feed API and the dashboard."""
