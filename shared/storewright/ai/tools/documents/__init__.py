"""Tools that read and write documents, schemas and collections, and publish or undo them."""
