"""SAGA as thesis chapter 5 defines it."""
