"""Fields: how they are declared, checked, filtered and searched."""
