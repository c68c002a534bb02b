"""Signing in, for people and for apps."""
