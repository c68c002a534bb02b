"""Showing the working copy, or a design, before it is live."""
