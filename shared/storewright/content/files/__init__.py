"""Files' names and kinds."""
