"""The `rulehunt` command."""
