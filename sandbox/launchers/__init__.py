"""The three ways to start a worker."""
