"""The largest inputs that Segue takes. Past one, it refuses at once."""

MAX_DOCUMENT_CHARACTERS = 20_000_000
MAX_SENTENCES_TO_ORDER = 500
MAX_ORDERS = 100
MAX_PARSED_WORDS = 250
"""Of a longer sentence, only this many words are parsed, and a warning says so."""
