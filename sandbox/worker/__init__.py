"""The code that runs inside a sandbox.

It is sent there as source, so it may import only itself, `sandbox.plain`, `sandbox.limits` and the standard
library of Python 3.9.
"""
