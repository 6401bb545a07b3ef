"""The causal language model: its graph, one run of it, and the reading of many passages."""
