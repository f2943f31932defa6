"""Which certificates a client accepts."""

import ssl

TOO_STRICT = ssl.VERIFY_X509_STRICT
"""Python's default from 3.13 on. It refuses an authority without `keyUsage`, which is what a plain
`openssl req -new -x509` makes, and which curl and Java accept."""


def client_context(authorities: str = "") -> ssl.SSLContext:
    """Return a context that verifies the chain and the host's name, alike on every Python."""
    context = ssl.create_default_context(cafile=authorities or None)
    context.verify_flags &= ~TOO_STRICT
    return context
