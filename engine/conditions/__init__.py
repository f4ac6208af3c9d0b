"""What each type of condition can do."""
