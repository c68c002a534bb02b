"""The site's own words, in the languages that ship with it."""
