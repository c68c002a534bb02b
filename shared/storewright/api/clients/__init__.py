"""Jobs that take several calls of the API: uploading, backing up and restoring."""
