"""saga-plus's method for worlds of one move: fitting a decision list to every answer's payoff."""
