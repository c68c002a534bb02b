"""Turns what a publish names into a selection, and pins one that has been reviewed."""
