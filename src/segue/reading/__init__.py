"""Files and streams -> records."""
