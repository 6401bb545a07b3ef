"""The entity grid and its extensions."""
