"""What a client's link shows: the review of its changes, and the site with them. It loads on first use."""
