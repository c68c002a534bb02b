"""Changes of schema that carry the data with them."""
