"""What a change of schema does to values and to templates."""
