"""The tool loop, its history and the confirm gate."""
