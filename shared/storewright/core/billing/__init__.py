"""A store's wallet, and what was charged to it."""
