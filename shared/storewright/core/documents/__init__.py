"""Reading, listing and writing documents."""
