"""How records are read."""

from hotvent.config.values import Section


class InputSettings(Section, frozen=True):
    """How records are read."""
