"""Many runs at once: sweeps, the meta-EA, and the published experiments."""
