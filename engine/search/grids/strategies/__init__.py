"""A strategy takes a problem and yields guesses: programs that fit, and its nearest misses."""
