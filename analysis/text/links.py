"""Checks the links of untrusted input."""


def is_web_address(text: str) -> bool:
    """Tell a link that is safe to offer a reader from the likes of `javascript:`."""
    return text.lower().startswith(("http://", "https://"))
