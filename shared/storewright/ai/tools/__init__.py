"""One function per tool, and the dispatch that every caller goes through."""
