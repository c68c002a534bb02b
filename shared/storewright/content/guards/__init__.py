"""What a commit asks of the values that it saves."""
