"""Text rules from a few examples: two public sets, and our own date and number formats."""
