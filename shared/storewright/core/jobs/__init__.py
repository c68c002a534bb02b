"""Long jobs, which write in batches, report progress, survive a kill, and stay one change."""
