"""Each route, declared once: its path, its body, its answer and the right that it needs."""
