"""Tells junk from prose, and names its kind, in many languages and with no transformer."""
