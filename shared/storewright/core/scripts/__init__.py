"""Runs a model's JavaScript against a staged view of a store, and saves its writes as one change."""
