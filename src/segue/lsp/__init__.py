"""The linter as a language server, for editors."""
