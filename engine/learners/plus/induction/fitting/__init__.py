"""Fitting a decision list to cases whose payoffs are all known. It knows no world and no plan."""
