"""Findings for files: which files, which rules, what is kept between runs, and fixing."""
