"""The two halves of the Experiments page."""
