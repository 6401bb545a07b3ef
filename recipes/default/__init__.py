"""How the default model is trained: see `__main__`."""
