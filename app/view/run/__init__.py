"""A run: its state, how that is kept in step with the database, and its panes."""
