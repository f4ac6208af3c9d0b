"""Doing work in other processes, here or on a cluster, and noticing a world that hangs."""
