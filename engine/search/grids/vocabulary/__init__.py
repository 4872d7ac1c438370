"""The functions that programs are made of.

They are plain Python over the standard library, and a program's source is these very definitions, so
what was searched and what is emitted cannot differ. A function raises one of `FAILURES` where it does
not apply. Names must be unique across the modules. One that a program may call directly is declared
with `primitive`, which is left out of its source.
"""

FAILURES = (ValueError, LookupError, ZeroDivisionError, StopIteration)
