"""Saves what an import has read from its file, a batch at a time."""
