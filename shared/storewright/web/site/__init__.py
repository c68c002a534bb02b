"""The site function."""
