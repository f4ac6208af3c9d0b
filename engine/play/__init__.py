"""Matching, competition and the one episode loop."""
