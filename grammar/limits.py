"""How large a rule file may be. Each limit lies far above real use."""

MOST_CHARACTERS = 16_000_000
MOST_LINES = 500_000
MOST_RULES = 100_000
MOST_RULE_CHARACTERS = 100_000  # of one line, or of one rule over several lines
MOST_TUPLES = 1_000  # of one rule
MOST_TAGS = 1_000
MOST_PROBLEMS = 1_000
