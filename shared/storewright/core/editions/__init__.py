"""Each space's head and log, which say what the live site is and how to get from one moment to another."""
