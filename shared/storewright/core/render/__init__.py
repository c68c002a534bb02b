"""Documents to HTML. The caller supplies the reader."""
