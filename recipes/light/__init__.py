"""The `default` model: fine-tune the encoder, export it, then mix and calibrate."""

DEFINITE_PIECES = [1996, 2023, 2122, 2008, 2216]
"""MiniLM's ids of the, this, these, that and those."""
