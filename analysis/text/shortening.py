"""Text cut to a length."""


def shortened(text: str, length: int) -> str:
    """Return at most `length` characters, of which the last marks a cut.

    >>> shortened("白鹭大桥", 4), shortened("白鹭大桥", 3)
    ('白鹭大桥', '白鹭…')
    """
    return text if len(text) <= length else text[: length - 1] + "…"
