"""The open folder: its files, its runs, and whose code may run."""
