"""Tools for files, images, uploads and pages from the web."""
