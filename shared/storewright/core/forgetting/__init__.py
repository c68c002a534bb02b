"""What is removed or made smaller for good: history, purged things, and blobs that nothing names."""
