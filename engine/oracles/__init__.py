"""Asking black boxes. Their answers may be held-out data, so methods cannot import this.

A kind of box is one file, with a `Box` that a run can store and a `Connection` that asks it, and one
entry in `spec.OracleSpec`. `oracle.Oracle` adds what all kinds share.
"""
