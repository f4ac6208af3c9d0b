"""A tabular model of a world with few states: explored, solved, and distilled into rules."""
