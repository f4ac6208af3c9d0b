"""Example rule files and icons."""
