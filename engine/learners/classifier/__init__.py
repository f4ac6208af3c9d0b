"""One classifier system with one plan. The bit-string learners are presets of it."""
