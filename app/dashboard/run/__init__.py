"""A run, live or in replay."""
