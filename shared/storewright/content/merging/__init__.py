"""Carries one person's edit of a value onto what others have made of it meanwhile."""
