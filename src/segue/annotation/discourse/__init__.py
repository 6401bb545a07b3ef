"""A shallow discourse parser in the manner of the Penn Discourse Treebank, trained on GUM."""
