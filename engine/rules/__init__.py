"""Schemas, plans, and their text and array forms."""
