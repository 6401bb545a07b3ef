"""Learning without labels: permutations, dissimilarity, ranks and the ranker."""
