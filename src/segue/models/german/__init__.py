"""The default for German: BERT judges each link, and an entity grid adds its own view."""
