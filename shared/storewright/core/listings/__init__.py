"""What is done to many entries of a listing at once: one change, or a spreadsheet."""
