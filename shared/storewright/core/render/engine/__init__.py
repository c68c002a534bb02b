"""Runs a template, with its helpers, within a budget."""
