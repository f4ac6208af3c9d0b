"""The text editor and its aids."""
