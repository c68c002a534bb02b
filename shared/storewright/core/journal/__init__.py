"""The journal: every revision of every document, tagged with the change set that made it."""
