"""Each variant's count."""
