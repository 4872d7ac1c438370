"""A language model as a proposer, through any endpoint that speaks one of OpenAI's two protocols."""
