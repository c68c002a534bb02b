"""How visitors find things: search, filters, tags, related entries, feeds and structured data."""
