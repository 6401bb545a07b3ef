"""What a document states, and where it disagrees with itself. It needs no parser and no network."""
