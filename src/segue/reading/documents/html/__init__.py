"""HTML: the running text of a page, without its furniture."""
