"""Members, tokens and invitations."""
