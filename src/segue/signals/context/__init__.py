"""A language model reads each sentence in its context."""
