"""The default model: a sentence encoder, entity transitions and readers' cues, under one ranker."""

from segue.models.default.model import DefaultModel

__all__ = ["DefaultModel"]
