"""A table as a world: one row an episode, whose answer is one of its columns."""
