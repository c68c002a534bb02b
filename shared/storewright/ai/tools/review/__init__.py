"""Tools that check a whole site."""
