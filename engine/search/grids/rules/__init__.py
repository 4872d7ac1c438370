"""Rules that colour each cell by what maps of the grid say about it.

Stacking layers, rules over cell features and rules over object features are one search here: a layer is
a map that supplies its own colours, and an object's features are written into its cells.
"""
