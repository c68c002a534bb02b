"""Handlebars source to a checked tree. `render/` runs it."""
