"""Totals over orders and forms' entries, with nothing personal in them."""
