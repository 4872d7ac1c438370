"""A Python session for a model. `runtime` and `grid_helpers` are sent to the sandbox as text."""
