"""The default model for German: BERT judges each link, and an entity grid adds its own view."""

from segue.models.linked.model import LinkedModel

__all__ = ["LinkedModel"]
