"""Addresses: routes, slugs, categories and redirects."""
