"""Where tasks come from. Everything here may hold held-out data, so methods cannot import it."""
