"""The worker processes, and what they can be asked."""
