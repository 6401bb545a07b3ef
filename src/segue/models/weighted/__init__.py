"""Models that are groups of signals and their weights: `default`, `light` and `summary`."""
