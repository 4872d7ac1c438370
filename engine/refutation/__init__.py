"""Trying to prove a program wrong. This holds held-out answers, so methods cannot import it."""
