"""Deduces a text rule from a few examples, with no enumeration: parse, change, format.

One example, the anchor, suggests what to try. Only what gives a stretch of its output is run on the rest.
"""
