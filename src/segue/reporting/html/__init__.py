"""Explanations -> a page that stands alone."""
