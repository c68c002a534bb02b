"""Reviews: one paged reader, over any source of documents before and after."""
