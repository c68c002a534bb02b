"""An entry as a whole, in all its languages."""
