"""Fits tariffs and formulas to a numeric output: grows a model, fits its numbers, and writes it down.

table -> growth (by the moves of tariffs or formulas) -> forms -> snapping -> rounding -> writing
"""
