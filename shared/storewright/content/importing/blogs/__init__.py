"""Readers of the exports of WordPress, Squarespace and Ghost."""
