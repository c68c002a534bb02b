"""Brings what an earlier release stored up to date, while it is in use."""
