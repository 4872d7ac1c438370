"""Runs untrusted programs: one standard-library worker, a pool, and three ways to launch it."""
