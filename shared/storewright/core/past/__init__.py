"""A store as it stood earlier, from the journal."""
