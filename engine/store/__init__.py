"""runs.db: the only channel between engines, dashboards and commands."""
