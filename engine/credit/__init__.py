"""Credit assignment: one module a scheme."""
