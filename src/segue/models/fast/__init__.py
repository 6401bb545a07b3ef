"""The `fast` scorer: hashed words under a small network, with no parser."""
