"""The `light` scorer: a sentence encoder, entity transitions and cues, under one ranker."""
