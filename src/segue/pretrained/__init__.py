"""Models that others trained: where each comes from, and what runs it."""
