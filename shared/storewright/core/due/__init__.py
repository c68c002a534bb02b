"""Work that has a time, and the tick that does it."""
