"""Which addresses may carry a secret: HTTPS ones, and those that never leave the machine."""

from urllib.parse import urlsplit

_LOOPBACK = ("localhost", "127.0.0.1", "::1")


def is_loopback(url: str) -> bool:
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    return parts.scheme in ("http", "https") and parts.hostname in _LOOPBACK


def is_confidential(url: str) -> bool:
    return url.startswith("https://") or is_loopback(url)
