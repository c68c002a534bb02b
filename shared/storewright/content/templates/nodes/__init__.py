"""HTML as elements that can be edited one by one, leaving every other byte of the source alone."""
