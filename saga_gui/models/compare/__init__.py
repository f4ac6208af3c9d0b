"""Plans side by side, and experiments."""
