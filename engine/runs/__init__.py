"""The run file: what is recorded, and how it is written and read."""
