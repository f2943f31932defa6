"""The text of a feed or an OPML file, decoded as a browser would."""

from w3lib.encoding import html_body_declared_encoding, html_to_unicode, resolve_encoding

_FEW = 3


def decoded(body: bytes, charset: str = "") -> str | None:
    """Return the text, or None if every encoding that is stated for it would garble it.

    HTTP's `charset` overrides the document's declaration (RFC 7303). But both are often wrong
    about UTF-8, and Latin-1, which fits any bytes, is what servers say by default.
    """
    sent, declared = resolve_encoding(charset), html_body_declared_encoding(body.lstrip()[:200])
    stated = [declared, sent] if sent == "cp1252" else [sent, declared]
    for label in filter(None, ["utf-8", *stated]):
        text = html_to_unicode(f"charset={label}", body)[1]
        lost = text.count("\ufffd") - body.count("\ufffd".encode())
        # Cutting texts short loses a character here and there; a wrong encoding loses most.
        if 5 * lost < len(text) - len(text.encode("ascii", "ignore")):
            return text
    return text if lost <= _FEW else None
