"""The tool that imports exports and spreadsheets."""
