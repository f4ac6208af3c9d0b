"""The meta-EA (thesis 4.3), which searches a learner's settings."""
