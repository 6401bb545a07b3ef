"""Segue inside other libraries. Each module here imports only the library that it serves."""
