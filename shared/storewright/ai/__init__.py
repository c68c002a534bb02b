"""The AI side, which reaches a store through `api` alone."""
