"""Looks at a store's pages through the browser function."""
