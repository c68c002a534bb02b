"""Documents of any kind: their paths, keys and limits, and how they merge and differ."""
