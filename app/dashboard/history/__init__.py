"""Past runs, and comparisons between them."""
