"""Document -> signals: the named values that a model weighs."""
