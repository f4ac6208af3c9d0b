"""The ways in which saga-plus finds challengers. `budget.PROPOSERS` lists them."""
