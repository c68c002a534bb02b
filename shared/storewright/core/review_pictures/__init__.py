"""Pictures of a review's pages, before and after."""
