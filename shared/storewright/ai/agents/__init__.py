"""Each agent as data over the one loop."""
