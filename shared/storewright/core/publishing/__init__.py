"""Taking the working copy live: now, on a date, or as a preview for a client."""
