"""The list of changes, with their titles and states, and undoing one."""
