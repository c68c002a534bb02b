"""The one write path, and the rules that every commit keeps."""
