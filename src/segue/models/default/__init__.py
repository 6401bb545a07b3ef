"""The default scorer: a language model reads each sentence in its context."""
