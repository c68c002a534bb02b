"""What differs between two versions of a document, in an owner's words."""
