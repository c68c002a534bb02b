"""The state of the OAuth 2.1 server that MCP clients sign in with. Error codes here are OAuth's own."""
