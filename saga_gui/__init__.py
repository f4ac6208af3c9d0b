"""The window and the command line: two thin callers of saga.engine."""
