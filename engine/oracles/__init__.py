"""Asking black boxes. Their answers may be held-out data, so methods cannot import this."""
