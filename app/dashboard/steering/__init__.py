"""Joining a hunt: a program, a hint, an input, more effort, or more jobs."""
