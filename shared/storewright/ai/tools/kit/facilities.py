"""What a tool may use beyond its store. The host decides which of these there are."""

from dataclasses import field
from pathlib import Path

from storewright.ai.providers.registry import Providers
from storewright.frozen import frozen
from storewright.net.fetch import Fetcher


@frozen
class Facilities:
    providers: Providers | None = None
    # The one local folder from which files may be uploaded. Only the stdio MCP server has one.
    upload_root: Path | None = None
    fetcher: Fetcher = field(default_factory=Fetcher)
