"""The `summary` scorer, for generated text."""
