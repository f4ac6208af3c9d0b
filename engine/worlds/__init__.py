"""The interface of a world, and running a user's own."""
