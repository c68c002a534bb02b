"""What an open tab asks: what has changed, and who else is here."""
