"""What a store's service declares, and the checks of its code."""
