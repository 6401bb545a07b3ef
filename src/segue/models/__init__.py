"""Models: each scores, orders and explains, and is saved as a folder."""
