"""Composes the Markdown rules into prompts."""
