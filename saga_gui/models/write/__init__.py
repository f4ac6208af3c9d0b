"""The texts being edited."""
