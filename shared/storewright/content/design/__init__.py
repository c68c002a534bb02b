"""Design tokens, palettes and style sheets."""
