"""How large a rule file may be. Each limit lies far above real use."""

MOST_CHARACTERS = 16_000_000
MOST_LINES = 500_000
MOST_RULES = 100_000
MOST_RULE_CHARACTERS = 100_000  # of one line, or of one rule over several lines
MOST_TUPLES = 1_000  # conditions and actions of one rule; conditions of all that OR makes of one
MOST_CONDITIONS = 1_000_000  # of all the rules that have an OR, once those are written out
MOST_TAGS = 1_000
MOST_DEFINITIONS = 10_000  # lets and params; guards; formulas that conditions test
MOST_BRACKETS = 32  # inside each other
MOST_DEPTH = 100  # operations, each on the result of the last, as in a sum of 101 terms
MOST_PROBLEMS = 1_000
