"""The error that users are meant to read."""


class HotventError(Exception):
    """A fault that the user can mend. The message is one line: the cause, then the way out."""
