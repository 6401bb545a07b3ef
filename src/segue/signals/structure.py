"""The groups `paragraphs` and `structure`: a break, a heading or a list excuses a weak link."""

from typing import ClassVar

import numpy as np

from segue.core.arrays import Columns
from segue.signals.group import Arrangement, Group, Signal
from segue.signals.places import Joint

RUNNING_PROSE = "running prose"


class Paragraphs(Group[None]):
    """Any start of a paragraph, whatever stands before it."""

    signals: ClassVar = {"new paragraph": Signal(family="links", excuses=True)}

    def values(self, orders: Arrangement) -> Columns:
        """A break stays where it is when sentences move, and means less the more there are."""
        paragraphs = [sentence.paragraph for sentence in orders.evidence.document.sentences]
        starts = np.diff(paragraphs, prepend=paragraphs[0]) != 0
        places = orders.orders.min(axis=1, keepdims=True) + np.arange(orders.orders.shape[1])
        breaks = starts.take(places, mode="clip") & (places > places[:, :1])
        return {"new paragraph": breaks * (1 - starts[1:].mean())}


class Structure(Group[None]):
    """Each kind of joint apart. It also tells where the text is running prose."""

    signals: ClassVar = {str(j): Signal(excuses=True) for j in Joint if j != Joint.NOTHING}

    def values(self, orders: Arrangement) -> Columns:
        joints = np.array([place.joint for place in orders.places])
        values = {name: 1.0 * (joints == name) for name in self.signals}
        for name in (Joint.PARAGRAPH, Joint.HEADING):  # many breaks excuse less each
            values[name] *= min(1, 1.5 * (1 - values[name][1:].mean()))
        in_turn = [place.parent == at - 1 for at, place in enumerate(orders.places)]
        values[RUNNING_PROSE] = 1.0 * (np.isin(joints, [Joint.NOTHING, Joint.PARAGRAPH]) & in_turn)
        return {name: np.broadcast_to(own, orders.orders.shape) for name, own in values.items()}
