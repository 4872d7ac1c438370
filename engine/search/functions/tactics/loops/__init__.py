"""Loops with state. Each file is one shape of loop, whose parts are deduced or tried in turn."""
