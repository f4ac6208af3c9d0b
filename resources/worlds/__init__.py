"""Worlds in one file each, for `saga new-world` to copy, with a seed beside each."""
