"""CodeARC's general Python functions as black boxes. Only the even numbers are ever opened."""
