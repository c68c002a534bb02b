"""Goes through a whole store for an exact text."""
