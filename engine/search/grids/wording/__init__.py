"""Programs in plain words, from the phrases that their primitives declare."""
