"""The built-in program synthesisers, which need no key and no network."""
