"""Files that hold a text in each row -> records."""
