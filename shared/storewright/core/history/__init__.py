"""Changes: listing, publishing and undoing them."""
