"""The primitives, a family to a file. Each file here that lists `PRIMITIVES` is part of the language."""
