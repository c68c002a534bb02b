"""Templates and rich text: parsing, checking and sanitising."""
