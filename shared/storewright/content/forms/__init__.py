"""A site's forms, and what visitors send in them."""
