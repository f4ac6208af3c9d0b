"""What the window knows and does, as plain Python. Nothing here imports Qt."""
