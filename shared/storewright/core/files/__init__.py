"""A store's files: uploads, images and texts."""
