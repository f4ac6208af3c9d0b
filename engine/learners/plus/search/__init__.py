"""Learning plans for episodes of many moves, by changing what a plan was seen to do."""
