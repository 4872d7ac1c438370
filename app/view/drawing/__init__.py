"""Lines, columns, charts, grids and code, whatever they are about."""
