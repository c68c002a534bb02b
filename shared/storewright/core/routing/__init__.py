"""Addresses, redirects and domains."""
