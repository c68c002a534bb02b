"""The documents that hold a store's settings."""
