"""Tables -> the best order."""
