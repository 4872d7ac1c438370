"""One job: its state, its answer and its tabs."""
