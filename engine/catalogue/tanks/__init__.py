"""The Two Tanks Problem: one model, of which each of the thesis's tank games is a setting."""
