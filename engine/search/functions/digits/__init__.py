"""Checksums, check digits and bit fields. Each is linear in some algebra, and is solved for in it."""
