"""Planning a run, controlling it, and the engine that works through its jobs."""
