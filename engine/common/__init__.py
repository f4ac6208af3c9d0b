"""What every layer shares, and that knows nothing of rules or worlds."""
