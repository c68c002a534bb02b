"""Products, prices and sums."""
