"""Learning plans for episodes of one move, by covering remembered examples with rules."""
