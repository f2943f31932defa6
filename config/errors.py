"""The error that users are meant to read."""


class HotventError(Exception):
    """An error that the user can fix. The message is one line: the cause, then the fix."""
