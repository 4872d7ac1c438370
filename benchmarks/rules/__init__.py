"""Tables of the rules that people have, in sets. A seeded third of each set is kept out of development."""
