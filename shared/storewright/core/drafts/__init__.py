"""Saving what a person types, while others write too."""
