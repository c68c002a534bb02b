"""Tools for a site's look."""
