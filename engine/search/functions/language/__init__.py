"""The language that the search writes in: its expressions, what they compute, and their Python source."""
