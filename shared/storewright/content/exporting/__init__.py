"""Entries as a spreadsheet, and the way back in."""
