"""Deep search: the ordinary search, between a usual first step on the input and a usual last step."""
