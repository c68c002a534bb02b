"""Finds a text in all that a store holds, and replaces it where it is words."""
