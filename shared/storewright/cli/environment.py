"""The environment variables that point the client commands at a server."""

import os


def server_url() -> str | None:
    return os.environ.get("STOREWRIGHT_URL", "").strip() or None


def given_token() -> str | None:
    return os.environ.get("STOREWRIGHT_TOKEN", "").strip() or None
