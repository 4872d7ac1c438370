"""Reading what models really send, however loosely it keeps to the form that was asked for."""
