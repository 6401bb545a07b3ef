"""The multilingual model: `python -m recipes.multilingual.states`, `.network`, then `.mix`."""
