"""Scorers to compare with: the entity graph, word overlap and LSA."""
