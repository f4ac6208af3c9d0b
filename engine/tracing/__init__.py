"""Following an episode move by move, with the reason for each decision."""
