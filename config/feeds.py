"""How feeds are polled."""

from hotvent.config.values import Section


class FeedSettings(Section, frozen=True):
    """How feeds are polled."""
