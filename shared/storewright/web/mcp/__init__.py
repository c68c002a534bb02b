"""The mcp function."""
