"""Past and present runs."""
