"""Tools for web templates, elements and mails."""
