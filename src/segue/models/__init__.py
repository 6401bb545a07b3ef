"""The kinds of model, which `registry.py` lists; their training, and their folders on disk."""
