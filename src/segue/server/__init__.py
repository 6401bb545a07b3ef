"""`segue serve`: the verbs over HTTP, and a page for writers."""
